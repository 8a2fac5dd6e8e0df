package acidcompactor.service;

import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Partition;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Table;
import acidcompactor.model.CompactionException;
import acidcompactor.model.Listing;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TableKind;
import acidcompactor.model.Txns;
import acidcompactor.plan.CleanupPlan;
import acidcompactor.plan.Deletable;
import acidcompactor.plan.DirectorySelector;
import acidcompactor.run.Cleaning;
import acidcompactor.storage.Lister;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cleans up after one queue entry whose readers have all gone, and then tells the metastore. */
final class Sweep {
  private static final Logger LOG = LoggerFactory.getLogger(Sweep.class);

  private final Services services;
  private final Metastore metastore;
  private final QueueEntry entry;
  private final CompactionQueue.Claim claim;

  Sweep(Services services, QueueEntry entry) {
    this.services = services;
    this.metastore = services.metastore();
    this.entry = entry;
    this.claim = CompactionQueue.Claim.of(entry);
  }

  void run() throws IOException {
    Optional<Table> table =
        metastore.catalog().table(entry.target().table()).filter(t -> t.kind().isPresent());
    Optional<Partition> partition =
        table.isEmpty()
            ? Optional.empty()
            : metastore.catalog().partition(table.get(), entry.target());
    if (partition.isEmpty()) {
      metastore.queue().markRefused(claim, Messages.skipped("It no longer exists."));
      return;
    }
    TablePolicy policy = TablePolicy.of(services, table.get());
    if (!policy.allowsCleanup(partition.get())) {
      LOG.info("Not cleaned: no_cleanup is set.");
      metastore.queue().markRefused(claim, Messages.skipped("Not cleaned, as no_cleanup is set."));
      return;
    }
    boolean wholeTable = table.get().isPartitioned() && entry.target().partition().isEmpty();
    Snapshot now = services.snapshot(entry.target().table());
    long forgettable = forgettableByOtherEntries();
    for (Map.Entry<Location, Boolean> place :
        (wholeTable ? everyPlace(policy) : Map.of(services.locate(partition.get()), true))
            .entrySet()) {
      if (place.getValue()) {
        clean(place.getKey(), policy, now, wholeTable);
      }
      forgettable =
          Math.min(
              forgettable, CleanupPlan.forgettableUpTo(Lister.listIfPresent(place.getKey()), now));
    }
    if (wholeTable) {
      // mark_cleaned would also forget which partitions have changed, which Hive's initiator uses.
      metastore.queue().forgetAborts(entry.target(), forgettable);
    }
    metastore.queue().markCleaned(claim, wholeTable ? 0 : forgettable);
    LOG.info("Cleaned.");
  }

  private void clean(Location location, TablePolicy policy, Snapshot now, boolean abortedOnly)
      throws IOException {
    // Later compactions and writes are out of sight: their own readers may not have finished.
    Txns txns = now.txns().upTo(entry.txn().orElse(0));
    Snapshot asOfEntry = Snapshot.settled(now.writeIds().upTo(entry.highestWriteId()), txns);
    TableKind kind = policy.table().kind().orElseThrow();
    Listing listing = Lister.listIfPresent(location);
    CleanupPlan plan = CleanupPlan.of(DirectorySelector.select(listing, asOfEntry, kind));
    if (abortedOnly) {
      plan = plan.abortedOnly();
    }
    // A drop removes the entry. Without it, these files may be those of a re-created table.
    if (!plan.removals().isEmpty() && metastore.queue().find(entry.id()).isEmpty()) {
      throw CompactionException.conflict("It was dropped meanwhile.");
    }
    if (policy.isReplicationSource()) {
      for (Deletable removal : plan.removals()) {
        metastore.catalog().keepForReplication(location.resolve(removal.path()).toString());
      }
    }
    Cleaning.run(location, plan.and(CleanupPlan.abandonedStaging(listing, now.txns())), kind);
    services.metrics().deleted(plan.removals().size());
  }

  /** A running compaction may abort and publish at any moment, so its record must stay too. */
  private long forgettableByOtherEntries() throws MetastoreException {
    return metastore.queue().of(entry.target().table()).stream()
        .filter(other -> other.id() != entry.id() && other.target().overlaps(entry.target()))
        .filter(other -> other.txn().isPresent() && other.commit().isEmpty())
        .filter(
            other ->
                other.state() == QueueEntry.State.WORKING
                    || other.state() == QueueEntry.State.READY_FOR_CLEANING)
        .mapToLong(other -> other.highestWriteId() - 1)
        .reduce(entry.highestWriteId(), Math::min);
  }

  /** Every directory that a write to the table may have reached, and whether it may be cleaned. */
  private Map<Location, Boolean> everyPlace(TablePolicy policy) throws IOException {
    Map<Location, Boolean> places = new TreeMap<>(Comparator.comparing(Location::toString));
    Location root = services.locate(Partition.wholeOf(policy.table()));
    if (root.fs().exists(root.path())) {
      for (String below : Lister.keyValueDirectories(root)) {
        places.put(root.child(below), true);
      }
    }
    for (Partition partition : metastore.catalog().partitions(policy.table())) {
      places.put(services.locate(partition), policy.allowsCleanup(partition));
    }
    return places;
  }
}
