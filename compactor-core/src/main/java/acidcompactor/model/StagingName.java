package acidcompactor.model;

import java.math.BigInteger;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of one of our hidden work directories. A rename moves it between phases, so that of a
 * process that wants to publish it and one that wants to remove it, exactly one succeeds.
 *
 * @param txn the compaction transaction that owns it; none when there is no metastore
 */
public record StagingName(Phase phase, Optional<TxnId> txn, String unique) {
  private static final Pattern NAME =
      Pattern.compile(
          "_tmp_compactor_(writing|publishing|discarded|marking)_(\\d{1,18})_([0-9a-f]+)");

  /** What may be done with the directory. */
  public enum Phase {
    WRITING,
    /** Verified, and perhaps partly renamed into place: it must be finished, never removed. */
    PUBLISHING,
    DISCARDED,
    /** It marks that outputs are being written in place. */
    MARKING
  }

  public static Optional<StagingName> parse(String text) {
    Matcher matcher = NAME.matcher(text);
    if (!matcher.matches()) {
      return Optional.empty();
    }

    return Optional.of(
        new StagingName(
            Phase.valueOf(matcher.group(1).toUpperCase(Locale.ROOT)),
            TxnId.ofStored(Long.parseLong(matcher.group(2))),
            matcher.group(3)));
  }

  /** The mark of a worker that begins to write in place. */
  public static StagingName mark(TxnId txn, Instant time) {
    return new StagingName(Phase.MARKING, Optional.of(txn), Long.toHexString(time.toEpochMilli()));
  }

  /** When it was made, if it is a {@link #mark}. */
  public Optional<Instant> markedAt() {
    return phase == Phase.MARKING
        ? Optional.of(Instant.ofEpochMilli(new BigInteger(unique, 16).longValue()))
        : Optional.empty();
  }

  public StagingName in(Phase next) {
    return new StagingName(next, txn, unique);
  }

  @Override
  public String toString() {
    return "_tmp_compactor_"
        + phase.name().toLowerCase(Locale.ROOT)
        + "_"
        + txn.map(TxnId::value).orElse(0L)
        + "_"
        + unique;
  }
}
