package acidcompactor.model;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of one of our hidden work directories. A rename moves it between phases, so that of a
 * process that wants to publish it and one that wants to remove it, exactly one succeeds.
 *
 * @param txn the compaction transaction that owns it; none when there is no metastore
 */
public record StagingName(Phase phase, OptionalLong txn, String unique) {
  private static final Pattern NAME =
      Pattern.compile(
          "_tmp_compactor_(writing|publishing|discarded|marking)_(\\d{1,18})_([0-9a-f]+)");

  /** What may be done with the directory. */
  public enum Phase {
    WRITING,
    /** Verified, and perhaps partly renamed into place: it must be finished, never removed. */
    PUBLISHING,
    DISCARDED,
    /** It marks that outputs are being written in place. Its unique part is its time, in hex. */
    MARKING
  }

  public static Optional<StagingName> parse(String text) {
    Matcher matcher = NAME.matcher(text);
    if (!matcher.matches()) {
      return Optional.empty();
    }
    long txn = Long.parseLong(matcher.group(2));
    return Optional.of(
        new StagingName(
            Phase.valueOf(matcher.group(1).toUpperCase(Locale.ROOT)),
            txn == 0 ? OptionalLong.empty() : OptionalLong.of(txn),
            matcher.group(3)));
  }

  public StagingName in(Phase next) {
    return new StagingName(next, txn, unique);
  }

  @Override
  public String toString() {
    return "_tmp_compactor_"
        + phase.name().toLowerCase(Locale.ROOT)
        + "_"
        + txn.orElse(0)
        + "_"
        + unique;
  }
}
