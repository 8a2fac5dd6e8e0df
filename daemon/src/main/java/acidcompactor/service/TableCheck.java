package acidcompactor.service;

import acidcompactor.config.Settings;
import acidcompactor.metastore.Partition;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.Target;
import acidcompactor.model.CompactionType;
import acidcompactor.model.Snapshot;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteIds;
import acidcompactor.plan.Aborts;
import acidcompactor.plan.Assessment;
import acidcompactor.plan.Plan;
import acidcompactor.plan.Planner;
import acidcompactor.plan.Selection;
import acidcompactor.plan.Thresholds;
import acidcompactor.storage.Lister;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One look at one table: which of its partitions are due for compaction. */
final class TableCheck {
  private static final Logger LOG = LoggerFactory.getLogger(TableCheck.class);

  private final Services services;
  private final TablePolicy policy;
  private final Thresholds thresholds;
  private final Map<Target, History> histories;
  private final Snapshot now;
  private final Snapshot old;
  private final List<Candidate> candidates = new ArrayList<>();
  private int failures;
  private boolean suspended;

  /**
   * What a look found.
   *
   * @param settled whether the answer stays the same until the table or its queue entries change
   */
  record Result(List<Candidate> candidates, int failures, boolean settled) {
    static final Result NOTHING = new Result(List.of(), 0, true);
  }

  /** The entries must be older than this call: a compaction that ends meanwhile is then not due. */
  TableCheck(
      Services services, TablePolicy policy, List<QueueEntry> entries, Set<Long> overdueAborts)
      throws IOException {
    this.services = services;
    this.policy = policy;
    // With no_auto_compaction, only aborts are ever due.
    this.thresholds =
        policy.allowsAutoCompaction()
            ? policy.thresholds()
            : new Thresholds(
                Integer.MAX_VALUE, Double.MAX_VALUE, policy.thresholds().abortedCount());
    this.histories = History.byTarget(entries);
    this.now = services.snapshot(policy.table().name());
    // No call maps a write to its transaction, so ask again with the younger aborts left out.
    Txns txns = now.txns();
    Txns oldOnly =
        new Txns(txns.highWatermark(), txns.open(), txns.aborted().filter(overdueAborts::contains));
    this.old =
        oldOnly.aborted().isEmpty() || now.writeIds().aborted().isEmpty()
            ? Snapshot.settled(WriteIds.ALL_COMMITTED, oldOnly)
            : services.snapshot(policy.table().name(), oldOnly);
  }

  Result run(PartitionWatch watch) throws IOException {
    for (Partition partition : watch.unsettled(policy.table())) {
      if (!Initiator.isolated(partition.target(), () -> check(partition, watch))) {
        failures++;
      }
    }
    watch.endOfLook();
    if (policy.table().isPartitioned()) {
      checkAbortsOutsidePartitions();
    }
    return new Result(candidates, failures, failures == 0 && !suspended && candidates.isEmpty());
  }

  private void check(Partition partition, PartitionWatch watch) throws IOException {
    History history = histories.getOrDefault(partition.target(), History.NONE);
    if (!isAvailable(history)) {
      return;
    }
    Location location = services.locate(partition);
    Runnable settle = watch.beforeListing(partition, location);
    Selection selection = policy.select(Lister.listIfPresent(location), now);
    Aborts seen = Aborts.seenIn(selection, now, old);
    Aborts aborts = policy.table().isPartitioned() ? seen : seen.atLeast(Aborts.onRecord(now, old));
    Assessment assessment =
        Assessment.of(selection, history.awaitsCleaning() ? Aborts.NONE : aborts, thresholds);
    if (assessment.due().isEmpty()) {
      LOG.debug("Not due. {}", assessment.explanation());
      if (selection.pending().isEmpty() && seen.count() == 0) {
        settle.run();
      }
      return;
    }
    CompactionType type = assessment.due().get();
    boolean abortsOnly =
        !policy.allowsAutoCompaction()
            || Assessment.of(selection, Aborts.NONE, thresholds).due().isEmpty();
    boolean singleRename = services.config().get(Settings.SINGLE_RENAME);
    Plan plan =
        abortsOnly
            ? Planner.planForAborts(type, selection, now, singleRename)
            : Planner.plan(type, selection, now, singleRename);
    boolean needsCleaning =
        plan.action() == Plan.Action.CLEAN_ONLY
            && !history.awaitsCleaning()
            && policy.allowsCleanup(partition);
    if ((plan.rewrites() && policy.allowsAutoCompaction()) || needsCleaning) {
      propose(partition.target(), type, abortsOnly, assessment.deltas(), assessment.explanation());
    } else {
      LOG.debug("Due, but not queued. {}", plan.explanation());
    }
  }

  /**
   * A dynamic-partition write is on record for the whole table, and its files may lie in
   * directories that never became partitions. An entry without a partition has them swept.
   */
  private void checkAbortsOutsidePartitions() {
    Partition whole = Partition.wholeOf(policy.table());
    History history = histories.getOrDefault(whole.target(), History.NONE);
    Aborts aborts = Aborts.onRecord(now, old);
    if (aborts.exceed(thresholds)
        && !history.awaitsCleaning()
        && policy.allowsCleanup(whole)
        && isAvailable(history)) {
      String reason = "Aborted transactions on record: " + aborts.count() + ".";
      propose(whole.target(), CompactionType.MINOR, true, 0, reason);
    }
  }

  private boolean isAvailable(History history) {
    Optional<QueueEntry> failure =
        history.suspendedBy(services.config(), services.clock().instant());
    if (failure.isPresent()) {
      suspended = true;
      LOG.info(
          "Suspended after repeated failures; a manual request still runs. The last: {}",
          failure.get().message().orElse("no reason was recorded"));
    }
    return failure.isEmpty() && !history.isPending();
  }

  private void propose(
      Target target, CompactionType type, boolean abortsOnly, int deltas, String reason) {
    Map<String, String> properties = abortsOnly ? Map.of(Initiator.ABORTS_ONLY, "true") : Map.of();
    candidates.add(
        new Candidate(
            new Request(target, Optional.of(type), policy.pool(), properties), deltas, reason));
  }
}
