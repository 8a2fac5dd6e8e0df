package acidcompactor.service;

import acidcompactor.config.Config;
import acidcompactor.config.Settings;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Partition;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.Table;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.metastore.Transaction;
import acidcompactor.model.CompactionType;
import acidcompactor.model.IdSet;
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
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the partitions that are due for compaction, and queues them. */
public final class Initiator {
  private static final Logger LOG = LoggerFactory.getLogger(Initiator.class);

  /** Marks a request that need not merge anything. */
  static final String ABORTS_ONLY = "acid.compactor.aborts.only";

  private final Services services;
  private final Metastore metastore;
  private final Config config;

  public Initiator(Services services) {
    this.services = services;
    this.metastore = services.metastore();
    this.config = services.config();
  }

  /** Looks at every table, and returns how many tables or partitions it could not judge. */
  public int pass() throws IOException {
    int failures = 0;
    Set<Long> overdue = overdueAborts();
    for (String database : metastore.catalog().databases()) {
      Map<String, String> properties = metastore.catalog().databaseProperties(database);
      for (TableName name : metastore.catalog().managedTables(database)) {
        failures +=
            isolated(
                Target.of(name),
                () -> {
                  Optional<Table> table =
                      metastore.catalog().table(name).filter(found -> found.kind().isPresent());
                  return table.isEmpty()
                      ? 0
                      : check(new TablePolicy(config, table.get(), properties), overdue);
                });
      }
    }
    return failures;
  }

  private Set<Long> overdueAborts() throws MetastoreException {
    Duration age = config.get(Settings.ABORTED_AGE);
    if (age.isNegative() || metastore.transactions().snapshot().aborted().isEmpty()) {
      return Set.of();
    }
    Instant cutoff = services.clock().instant().minus(age);
    return metastore.transactions().list().stream()
        .filter(txn -> txn.aborted() && !txn.started().isAfter(cutoff))
        .map(Transaction::id)
        .collect(Collectors.toSet());
  }

  private int check(TablePolicy policy, Set<Long> overdue) throws IOException {
    Table table = policy.table();
    if (!policy.allowsAutoCompaction() || policy.isCatchingUp()) {
      LOG.debug("Not looked at: no_auto_compaction is set, or a replica is catching up.");
      return 0;
    }
    // The queue first: a compaction that ends meanwhile then shows as pending, not as due.
    Map<Target, History> histories = History.byTarget(metastore.queue().of(table.name()));
    Snapshot now = services.snapshot(table.name());
    TableView view =
        new TableView(policy, policy.thresholds(), histories, now, old(table, now, overdue));
    int failures = 0;
    for (Partition partition : metastore.catalog().partitions(table)) {
      failures +=
          isolated(
              partition.target(),
              () -> {
                check(view, partition);
                return 0;
              });
    }
    if (table.isPartitioned()) {
      checkAbortsOutsidePartitions(view);
    }
    return failures;
  }

  /** No call maps a write to its transaction, so ask again with the younger aborts left out. */
  private Snapshot old(Table table, Snapshot now, Set<Long> overdue) throws MetastoreException {
    Txns txns = now.txns();
    IdSet old = txns.aborted().filter(overdue::contains);
    Txns oldOnly = new Txns(txns.highWatermark(), txns.open(), old);
    return old.isEmpty() || now.writeIds().aborted().isEmpty()
        ? Snapshot.settled(WriteIds.ALL_COMMITTED, oldOnly)
        : services.snapshot(table.name(), oldOnly);
  }

  private void check(TableView view, Partition partition) throws IOException {
    History history = view.history(partition.target());
    if (!isAvailable(history)) {
      return;
    }
    Table table = view.policy.table();
    Selection selection =
        view.policy.select(Lister.listIfPresent(services.locate(partition)), view.now);
    Aborts aborts = Aborts.seenIn(selection, view.now, view.old);
    if (!table.isPartitioned()) {
      aborts = aborts.atLeast(Aborts.onRecord(view.now, view.old));
    }
    Assessment assessment =
        Assessment.of(selection, history.awaitsCleaning() ? Aborts.NONE : aborts, view.thresholds);
    if (assessment.due().isEmpty()) {
      LOG.debug("Not due. {}", assessment.explanation());
      return;
    }
    CompactionType type = assessment.due().get();
    boolean abortsOnly = Assessment.of(selection, Aborts.NONE, view.thresholds).due().isEmpty();
    boolean singleRename = config.get(Settings.SINGLE_RENAME);
    Plan plan =
        abortsOnly
            ? Planner.planForAborts(type, selection, view.now, singleRename)
            : Planner.plan(type, selection, view.now, singleRename);
    boolean needsCleaning =
        plan.action() == Plan.Action.CLEAN_ONLY
            && !history.awaitsCleaning()
            && view.policy.allowsCleanup(partition);
    if (plan.rewrites() || needsCleaning) {
      submit(view, partition.target(), type, abortsOnly, assessment.explanation());
    } else {
      LOG.debug("Due, but not queued. {}", plan.explanation());
    }
  }

  /**
   * A dynamic-partition write is on record for the whole table, and its files may lie in
   * directories that never became partitions. An entry without a partition has them swept.
   */
  private void checkAbortsOutsidePartitions(TableView view) throws MetastoreException {
    Target table = Target.of(view.policy.table().name());
    History history = view.history(table);
    Aborts aborts = Aborts.onRecord(view.now, view.old);
    if (aborts.exceed(view.thresholds)
        && !history.awaitsCleaning()
        && view.policy.allowsCleanup(Partition.wholeOf(view.policy.table()))
        && isAvailable(history)) {
      submit(
          view,
          table,
          CompactionType.MINOR,
          true,
          "Aborted transactions on record: " + aborts.count() + ".");
    }
  }

  private boolean isAvailable(History history) {
    Optional<QueueEntry> failure = history.suspendedBy(config, services.clock().instant());
    failure.ifPresent(
        entry ->
            LOG.info(
                "Suspended after repeated failures; a manual request still runs. The last: {}",
                entry.message().orElse("no reason was recorded")));
    return failure.isEmpty() && !history.isPending();
  }

  private void submit(
      TableView view, Target target, CompactionType type, boolean abortsOnly, String why)
      throws MetastoreException {
    Request request =
        new Request(
            target,
            Optional.of(type),
            view.policy.pool(),
            abortsOnly ? Map.of(ABORTS_ONLY, "true") : Map.of());
    OptionalLong id = metastore.queue().submit(request, services.identity().agent("initiator"));
    if (id.isPresent()) {
      services.metrics().requested(type);
      LOG.info("Queued {} compaction {}. {}", type, id.getAsLong(), why);
    }
  }

  private static int isolated(Target target, LogContext.Work<Integer> work) throws IOException {
    return LogContext.of(
        target,
        OptionalLong.empty(),
        () -> {
          try {
            return work.run();
          } catch (IOException | RuntimeException e) {
            if (e instanceof MetastoreException failure && failure.isOutage()) {
              throw failure;
            }
            LOG.warn("Cannot tell whether {} is due: {}", target, Messages.of(e));
            return 1;
          }
        });
  }

  private record TableView(
      TablePolicy policy,
      Thresholds thresholds,
      Map<Target, History> histories,
      Snapshot now,
      Snapshot old) {
    History history(Target target) {
      return histories.getOrDefault(target, History.NONE);
    }
  }
}
