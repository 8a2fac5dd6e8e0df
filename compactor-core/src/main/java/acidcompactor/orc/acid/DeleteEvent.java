package acidcompactor.orc.acid;

import acidcompactor.model.RowKey;
import java.io.IOException;

/** The deletion of a row by a write, in Hive's order: by key, then the latest write first. */
record DeleteEvent(RowKey key, long writeId) implements Comparable<DeleteEvent> {
  @Override
  public int compareTo(DeleteEvent other) {
    int order = key.compareTo(other.key);
    return order != 0 ? order : Long.compare(other.writeId, writeId);
  }

  /** Takes delete events one by one. */
  interface Sink {
    void accept(DeleteEvent event) throws IOException;
  }
}
