package acidcompactor.service;

import acidcompactor.config.Settings;
import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Partition;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Table;
import acidcompactor.metastore.Target;
import acidcompactor.model.CompactionException;
import acidcompactor.model.CompactionType;
import acidcompactor.model.Progress;
import acidcompactor.model.Snapshot;
import acidcompactor.model.Tally;
import acidcompactor.plan.DirectorySelector;
import acidcompactor.plan.Plan;
import acidcompactor.plan.Planner;
import acidcompactor.plan.Selection;
import acidcompactor.run.Compacted;
import acidcompactor.run.Compactor;
import acidcompactor.run.Job;
import acidcompactor.run.Verified;
import acidcompactor.storage.Lister;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One worker's attempt at one request, from opening its transaction to committing it. */
final class Attempt {
  private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);

  private final Services services;
  private final Metastore metastore;
  private final Compactor compactor;
  private final CompactionQueue.Claim claim;
  private final CompactionTxn txn;
  private final Progress progress;
  private boolean pastPointOfNoReturn;

  Attempt(
      Services services,
      Compactor compactor,
      CompactionQueue.Claim claim,
      CompactionTxn txn,
      BooleanSupplier stopping) {
    this.services = services;
    this.metastore = services.metastore();
    this.compactor = compactor;
    this.claim = claim;
    this.txn = txn;
    this.progress =
        bytes -> {
          txn.requireAlive();
          if (stopping.getAsBoolean()) {
            throw new CompactionException(
                CompactionException.Code.CANCELLED, "The daemon was stopped.");
          }
        };
  }

  /** Whether an output may have its name, or the entry may be marked done. */
  boolean isPastPointOfNoReturn() {
    return pastPointOfNoReturn;
  }

  Outcome run(String agent) throws IOException {
    Target target = claim.target();
    CompactionType type = claim.request().type().orElseThrow(Attempt::rebalance);
    txn.lock(target, agent, progress);
    // The table is read after the snapshot, so that its columns are as new as any file's.
    Snapshot snapshot = services.snapshot(target.table());
    Table table = Lookup.transactionalTable(metastore.catalog(), target.table());
    Partition partition = Lookup.partition(metastore.catalog(), table, target);
    TablePolicy policy = TablePolicy.of(services, table);
    if (policy.isCatchingUp()) {
      throw CompactionException.refused(
          table.name() + " is a replica that is still catching up. Try again after its next load.");
    }
    requireStillOurs(agent);
    metastore.queue().recordStart(claim, txn.id(), snapshot.writeIds().highWatermark());
    boolean wholeTable = table.isPartitioned() && target.partition().isEmpty();
    Statistics statistics = new Statistics(services);
    statistics.distrustAborted(
        wholeTable ? metastore.catalog().partitions(table) : List.of(partition),
        snapshot.writeIds());
    if (wholeTable) {
      LOG.info("Nothing to merge: the cleaner will sweep the table for aborted writes.");
      return finish(Outcome.SKIPPED);
    }

    Location location = services.locate(partition);
    Selection selection =
        DirectorySelector.select(
            Lister.listIfPresent(location), snapshot, table.kind().orElseThrow());
    Plan plan =
        Planner.plan(type, selection, snapshot, services.config().get(Settings.SINGLE_RENAME));
    LOG.info("Planned a {} request. {}", type, plan.explanation());
    if (plan.action() == Plan.Action.NOTHING) {
      metastore.queue().markRefused(claim, Messages.skipped(plan.explanation()));
      metastore.transactions().commit(txn.id());
      return Outcome.SKIPPED;
    }
    if (!plan.rewrites()) {
      statistics.recordFiles(target, table.kind().orElseThrow(), location, txn.id());
      return finish(Outcome.SKIPPED);
    }
    Job job =
        new Job(
            location,
            policy.format(partition, claim.request()),
            snapshot,
            selection,
            plan,
            policy.verification(claim.request()),
            OptionalLong.of(txn.id()));
    Compacted result;
    try (Verified verified = compactor.stage(job, progress)) {
      requireUnchanged(table, partition);
      requireStillOurs(agent);
      txn.confirm();
      pastPointOfNoReturn = true;
      result = verified.publish();
    }
    statistics.recordFiles(target, job.format().kind(), location, txn.id());
    finish(Outcome.COMPACTED);
    report(result);
    return Outcome.COMPACTED;
  }

  private Outcome finish(Outcome outcome) throws MetastoreException {
    pastPointOfNoReturn = true;
    metastore.queue().markCompacted(claim);
    metastore.transactions().commit(txn.id());
    return outcome;
  }

  /** The metastore lets anyone change any entry, and a restarting one may have requeued ours. */
  private void requireStillOurs(String agent) throws IOException {
    if (metastore.queue().find(claim.id()).filter(entry -> isHeldBy(entry, agent)).isEmpty()) {
      throw CompactionException.conflict("The request is no longer this worker's.");
    }
  }

  static boolean isHeldBy(QueueEntry entry, String agent) {
    return entry.state() == QueueEntry.State.WORKING && entry.worker().equals(Optional.of(agent));
  }

  /** Clients that take no locks can drop, re-create or move a table under ours. */
  private void requireUnchanged(Table table, Partition partition) throws IOException {
    Optional<Table> now =
        metastore.catalog().table(table.name()).filter(found -> found.id() == table.id());
    Optional<String> location =
        now.isEmpty()
            ? Optional.empty()
            : metastore
                .catalog()
                .partition(now.get(), claim.target())
                .map(found -> found.storage().location());
    if (!location.equals(Optional.of(partition.storage().location()))) {
      throw CompactionException.conflict(
          claim.target() + " was dropped, renamed or moved while it was being compacted.");
    }
  }

  private void report(Compacted result) {
    services.metrics().compacted(result);
    Tally tally = result.tally();
    LOG.info(
        "Committed {}: {} rows and {} bytes in, {} rows and {} bytes out, {} stripes copied, {}"
            + " rewritten.",
        result.outputs(),
        tally.rowsIn(),
        result.bytesIn(),
        tally.rowsOut(),
        result.bytesOut(),
        tally.stripesCopied(),
        tally.stripesRewritten());
  }

  private static CompactionException rebalance() {
    return CompactionException.refused(
        "REBALANCE gives rows new ids, which acid-compactor never does. Send it to one of Hive's"
            + " own workers: set hive.compactor.worker.NAME.threads in HiveServer2, and add"
            + " POOL 'NAME' to the statement.");
  }
}
