package acidcompactor.service;

import acidcompactor.config.Config;
import acidcompactor.config.Settings;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What the queue says about one target. */
record History(List<QueueEntry> entries) {
  static final History NONE = new History(List.of());

  static Map<Target, History> byTarget(List<QueueEntry> entries) {
    return entries.stream()
        .collect(
            Collectors.groupingBy(
                QueueEntry::target,
                Collectors.collectingAndThen(Collectors.toList(), History::new)));
  }

  boolean isPending() {
    return entries.stream().anyMatch(entry -> entry.state().isPending());
  }

  boolean awaitsCleaning() {
    return entries.stream().anyMatch(e -> e.state() == QueueEntry.State.READY_FOR_CLEANING);
  }

  /** The last failure, if enough came in a row to suspend automatic compaction until now. */
  Optional<QueueEntry> suspendedBy(Config config, Instant now) {
    int threshold = config.get(Settings.FAILURE_COUNT);
    List<QueueEntry> latest =
        entries.stream()
            .filter(e -> !Messages.isSkipped(e) && !Messages.isHandedBack(e))
            .filter(e -> e.state() != QueueEntry.State.DID_NOT_INITIATE)
            .filter(e -> e.request().type().isPresent())
            .sorted(Comparator.comparingLong(QueueEntry::id).reversed())
            .limit(threshold)
            .toList();
    if (latest.size() < threshold || !latest.stream().allMatch(History::isFailure)) {
      return Optional.empty();
    }
    Duration retry = config.get(Settings.FAILURE_RETRY);
    Instant last = latest.get(0).times().ended().orElse(Instant.EPOCH);
    return retry.isZero() || now.isBefore(last.plus(retry))
        ? Optional.of(latest.get(0))
        : Optional.empty();
  }

  /** A refusal counts, or the initiator would ask for the impossible on every pass. */
  private static boolean isFailure(QueueEntry entry) {
    return entry.state() == QueueEntry.State.FAILED || entry.state() == QueueEntry.State.REFUSED;
  }
}
