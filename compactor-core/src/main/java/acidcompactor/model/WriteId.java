package acidcompactor.model;

/** A write's number. These count within one table, from 1; 0 stands before its first write. */
public record WriteId(long value) implements Comparable<WriteId> {
  public boolean isAfter(WriteId other) {
    return value > other.value;
  }

  @Override
  public int compareTo(WriteId other) {
    return Long.compare(value, other.value);
  }

  @Override
  public String toString() {
    return Long.toString(value);
  }
}
