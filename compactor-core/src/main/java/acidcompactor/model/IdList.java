package acidcompactor.model;

import java.util.List;

/** The form that Hive's lists of transactions and of write ids share. */
public record IdList(long highWatermark, IdSet open, IdSet aborted) {
  /** Parses {@code highWatermark:minOpen:open:aborted}; trailing fields may be absent. */
  static IdList parse(String text) {
    String[] fields = text.strip().split(":", -1);
    if (fields.length > 4) {
      throw new IllegalArgumentException("nothing may follow highWatermark:minOpen:open:aborted");
    }
    long highWatermark = IdSet.parseId(fields[0]);
    if (highWatermark < 0) {
      throw new IllegalArgumentException("the high watermark is negative");
    }
    IdSet open = fields.length > 2 ? IdSet.parse(fields[2]) : IdSet.EMPTY;
    IdSet aborted = fields.length > 3 ? IdSet.parse(fields[3]) : IdSet.EMPTY;
    if (fields.length > 1 && !fields[1].isBlank()) {
      // Hive's compactor lists name their open id here only.
      long minOpen = IdSet.parseId(fields[1]);
      if (minOpen > 0 && minOpen != Long.MAX_VALUE) {
        open = open.union(IdSet.of(List.of(minOpen)));
      }
    }
    return new IdList(highWatermark, open, aborted);
  }

  public Txns asTxns() {
    return new Txns(highWatermark, open, aborted);
  }

  public WriteIds asWriteIds() {
    return new WriteIds(highWatermark, open, aborted);
  }
}
