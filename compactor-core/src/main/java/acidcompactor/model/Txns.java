package acidcompactor.model;

import java.util.List;

/** Which of a metastore's transactions a snapshot counts as committed. */
public record Txns(long highWatermark, IdSet open, IdSet aborted) {
  public static final Txns ALL_COMMITTED = new Txns(Long.MAX_VALUE, IdSet.EMPTY, IdSet.EMPTY);

  /** Parses Hive's {@code highWatermark:minOpen:open:aborted}; trailing fields may be absent. */
  public static Txns parse(String text) {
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
    return new Txns(highWatermark, open, aborted);
  }

  public boolean isCommitted(long id) {
    return id <= highWatermark && !open.contains(id) && !aborted.contains(id);
  }

  public boolean isAborted(long id) {
    return aborted.contains(id);
  }

  /** An id above the watermark was issued after this snapshot, so it counts as open. */
  public boolean isOpen(long id) {
    return id > highWatermark || open.contains(id);
  }

  /** These ids as they would be if nothing above {@code highest} had been issued. */
  public Txns upTo(long highest) {
    return new Txns(Math.min(highest, highWatermark), open.upTo(highest), aborted.upTo(highest));
  }
}
