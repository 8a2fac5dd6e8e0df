package acidcompactor.model;

import java.util.Optional;

/** A transaction's number. These count across the whole metastore. */
public record TxnId(long value) implements Comparable<TxnId> {
  /** Hive stores "no transaction" as 0. */
  public static Optional<TxnId> ofStored(long value) {
    return value > 0 ? Optional.of(new TxnId(value)) : Optional.empty();
  }

  public boolean isAfter(TxnId other) {
    return value > other.value;
  }

  @Override
  public int compareTo(TxnId other) {
    return Long.compare(value, other.value);
  }

  @Override
  public String toString() {
    return Long.toString(value);
  }
}
