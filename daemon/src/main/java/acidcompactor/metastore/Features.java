package acidcompactor.metastore;

/**
 * What a metastore and the Hive that goes with it can do.
 *
 * @param suffixes whether readers hide an output with a {@code _v} suffix until it commits
 * @param workerTxns whether Hive's own workers open transactions, whose heartbeats show them alive
 * @param oldOrcReaders whether Hive reads with ORC 1.5
 * @param transactionalStatistics whether Hive answers queries from an ACID table's statistics
 */
public record Features(
    boolean suffixes,
    boolean pools,
    boolean workerTxns,
    boolean oldOrcReaders,
    boolean transactionalStatistics) {
  public static final Features HIVE_4 = new Features(true, true, true, false, true);
  public static final Features HIVE_3 = new Features(false, false, false, true, false);
}
