package acidcompactor.service;

import acidcompactor.config.Config;
import acidcompactor.config.Settings;
import acidcompactor.metastore.QueueEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A partition that the initiator leaves alone after repeated failures.
 *
 * @param until empty if only an operator can end it
 */
public record Suspension(QueueEntry lastFailure, Optional<Instant> until) {
  /**
   * When and for how long.
   *
   * @param longest zero for no end
   */
  public record Rules(int failures, Duration first, Duration longest) {
    public static Rules of(Config config) {
      return new Rules(
          config.get(Settings.FAILURE_COUNT),
          config.get(Settings.FIRST_RETRY),
          config.get(Settings.FAILURE_RETRY));
    }
  }

  public String error() {
    return lastFailure.message().orElse("No reason was recorded.");
  }

  public static List<Suspension> among(List<QueueEntry> entries, Rules rules, Instant now) {
    return History.byTarget(entries).values().stream()
        .flatMap(history -> history.suspension(rules, now).stream())
        .sorted(Comparator.comparingLong(suspension -> suspension.lastFailure.id()))
        .toList();
  }
}
