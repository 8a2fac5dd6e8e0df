package acidcompactor.benchmark.workload;

import java.util.Comparator;

/** Hive's {@code ROW__ID}. */
record RowKey(long writeId, int bucketProperty, long rowId) {
  static final Comparator<RowKey> ORDER =
      Comparator.comparingLong(RowKey::writeId)
          .thenComparingInt(RowKey::bucketProperty)
          .thenComparingLong(RowKey::rowId);
}
