package acidcompactor.model;

/**
 * One point of view on a table.
 *
 * @param settled whether this is the view of a compactor or cleaner, which leaves alone any
 *     directory that reaches above the watermark, where a reader would use its committed part
 */
public record Snapshot(WriteIds writeIds, Txns txns, boolean settled) {
  public static Snapshot ofReader(WriteIds writeIds, Txns txns) {
    return new Snapshot(writeIds, txns, false);
  }

  /** The view that ends just below the oldest open write. */
  public static Snapshot settled(WriteIds writeIds, Txns txns) {
    return new Snapshot(writeIds.upTo(writeIds.settledUpTo()), txns, true);
  }

  /** The compactor's view of the same moment. */
  public Snapshot asSettled() {
    return settled(writeIds, txns);
  }

  public boolean canUse(long lowWriteId, long highWriteId) {
    return settled
        ? highWriteId <= writeIds.highWatermark()
        : writeIds.anyCommitted(lowWriteId, highWriteId);
  }
}
