package acidcompactor.orc.plain;

import acidcompactor.model.RowKey;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One event of a full-ACID table.
 *
 * @param file the bucket number in the name of its file
 * @param writeId the write that made the event
 * @param row the values of an insert, as {@link Values} gives them; empty for a delete
 */
public record Event(
    int file, boolean delete, RowKey key, long writeId, List<@Nullable Object> row) {
  /** Takes events one by one. */
  public interface Sink {
    void accept(Event event) throws IOException;
  }
}
