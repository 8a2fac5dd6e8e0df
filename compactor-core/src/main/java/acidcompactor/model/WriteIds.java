package acidcompactor.model;

/** Which of one table's writes a snapshot counts as committed. */
public record WriteIds(long highWatermark, IdSet open, IdSet aborted) {
  public static final WriteIds ALL_COMMITTED =
      new WriteIds(Long.MAX_VALUE - 1, IdSet.EMPTY, IdSet.EMPTY);

  /** Parses Hive's {@code db.table:highWatermark:minOpen:open:aborted}. */
  public static WriteIds parse(String text) {
    String[] fields = text.strip().split(":", 2);
    if (fields.length < 2 || fields[0].strip().matches("\\d*")) {
      throw new IllegalArgumentException(
          "expected db.table:highWatermark:minOpen:open:aborted, as in d.t:9:7:7:3,4");
    }
    return IdList.parse(fields[1]).asWriteIds();
  }

  /** The last one that this snapshot knows of. */
  public WriteId last() {
    return new WriteId(highWatermark);
  }

  public boolean isCommitted(long id) {
    return id <= highWatermark && !open.contains(id) && !aborted.contains(id);
  }

  public boolean allCommitted(long low, long high) {
    return high <= highWatermark
        && open.lowestIn(low, high).isEmpty()
        && aborted.lowestIn(low, high).isEmpty();
  }

  public boolean anyCommitted(long low, long high) {
    long last = Math.min(high, highWatermark);
    if (low > last) {
      return false;
    }
    return isCommitted(low) || !open.union(aborted).containsAll(low, last);
  }

  /** The highest id at or below which no write is still open. */
  public long settledUpTo() {
    return open.isEmpty()
        ? highWatermark
        : Math.min(highWatermark, open.lowest().orElseThrow() - 1);
  }

  /** These ids as they would be if nothing above {@code highest} had been issued. */
  public WriteIds upTo(long highest) {
    return new WriteIds(
        Math.min(highest, highWatermark), open.upTo(highest), aborted.upTo(highest));
  }

  /** What {@link #parse} reads. */
  public String text() {
    return "d.t:%d::%s:%s".formatted(highWatermark, open.spelledOut(), aborted.spelledOut());
  }
}
