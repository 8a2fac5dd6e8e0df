package acidcompactor.plan;

/**
 * When a partition is due for compaction. Each is exceeded, not just reached, as in Hive.
 *
 * @param deltaFraction delta bytes divided by base bytes
 */
public record Thresholds(int deltaCount, double deltaFraction, int abortedCount) {}
