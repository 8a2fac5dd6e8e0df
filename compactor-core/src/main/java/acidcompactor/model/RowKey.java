package acidcompactor.model;

/**
 * A row's identity, Hive's {@code ROW__ID}. Event files are sorted by it.
 *
 * @param bucket the encoded property, which also holds a version and the statement
 */
public record RowKey(long writeId, int bucket, long rowId) implements Comparable<RowKey> {
  /** The key that Hive gives to a row of a file without event columns. */
  public static RowKey synthetic(long writeId, int bucketNumber, int statement, long rowId) {
    return new RowKey(writeId, 1 << 29 | bucketNumber << 16 | statement, rowId);
  }

  @Override
  public int compareTo(RowKey other) {
    if (writeId != other.writeId) {
      return Long.compare(writeId, other.writeId);
    }
    return bucket != other.bucket
        ? Integer.compare(bucket, other.bucket)
        : Long.compare(rowId, other.rowId);
  }

  /** The form used in {@code hive.acid.key.index}. */
  @Override
  public String toString() {
    return writeId + "," + bucket + "," + rowId;
  }
}
