package acidcompactor.model;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parsed name of a base, delta or delete delta.
 *
 * @param low the lowest write id covered; {@code Long.MIN_VALUE} for a base
 * @param txn the compaction transaction named by a {@code _v} suffix
 */
public record DirectoryName(
    String text, Kind kind, long low, long high, OptionalInt statement, Optional<TxnId> txn) {
  private static final Pattern BASE = Pattern.compile("base_(-?\\d+)(?:_v(\\d+))?");
  private static final Pattern DELTA =
      Pattern.compile("(delete_)?delta_(\\d+)_(\\d+)(?:_(\\d+))?(?:_v(\\d+))?");

  /** What a directory holds. */
  public enum Kind {
    BASE,
    DELTA,
    DELETE_DELTA
  }

  public static Optional<DirectoryName> parse(String text) {
    try {
      Matcher base = BASE.matcher(text);
      if (base.matches()) {
        long high = Long.parseLong(base.group(1));
        return Optional.of(
            new DirectoryName(
                text, Kind.BASE, Long.MIN_VALUE, high, OptionalInt.empty(), txn(base.group(2))));
      }
      Matcher delta = DELTA.matcher(text);
      if (!delta.matches()) {
        return Optional.empty();
      }
      String statement = delta.group(4);
      return Optional.of(
              new DirectoryName(
                  text,
                  delta.group(1) == null ? Kind.DELTA : Kind.DELETE_DELTA,
                  Long.parseLong(delta.group(2)),
                  Long.parseLong(delta.group(3)),
                  statement == null
                      ? OptionalInt.empty()
                      : OptionalInt.of(Integer.parseInt(statement)),
                  txn(delta.group(5))))
          .filter(name -> name.low <= name.high);
    } catch (NumberFormatException tooLarge) {
      return Optional.empty();
    }
  }

  /** The name that a compaction gives to its output. */
  public static DirectoryName ofOutput(Kind kind, long low, long high, Optional<TxnId> txn) {
    String range =
        switch (kind) {
          case BASE -> "base_" + padded(high);
          case DELTA -> "delta_" + padded(low) + "_" + padded(high);
          case DELETE_DELTA -> "delete_delta_" + padded(low) + "_" + padded(high);
        };
    return parse(txn.isPresent() ? range + "_v" + padded(txn.get().value()) : range).orElseThrow();
  }

  public boolean isBase() {
    return kind == Kind.BASE;
  }

  /** Whether every write of the other is among its own. */
  public boolean covers(DirectoryName other) {
    return statement.isEmpty() && low <= other.low && other.high <= high;
  }

  /** Whether both cover the same writes and statement, whatever their kind and transaction. */
  public boolean sameRange(DirectoryName other) {
    return low == other.low && high == other.high && statement.equals(other.statement);
  }

  private static Optional<TxnId> txn(@Nullable String digits) {
    return TxnId.ofStored(digits == null ? 0 : Long.parseLong(digits));
  }

  private static String padded(long id) {
    String digits = Long.toString(id);
    return "0".repeat(Math.max(0, 7 - digits.length())) + digits;
  }

  @Override
  public String toString() {
    return text;
  }
}
