package acidcompactor.benchmark.workload;

/** A set of rows in brief: how many, and the sum of the hashes of their keys and values. */
public record Digest(long rows, long checksum) {
  static final Digest EMPTY = new Digest(0, 0);

  Digest plus(long rowHash) {
    return new Digest(rows + 1, checksum + rowHash);
  }

  @Override
  public String toString() {
    return "%d rows with checksum %016x".formatted(rows, checksum);
  }
}
