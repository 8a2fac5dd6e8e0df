package acidcompactor.service;

import acidcompactor.metastore.Catalog;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Partition;
import acidcompactor.metastore.Target;
import acidcompactor.model.IdSet;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TableKind;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteIds;
import acidcompactor.plan.DirectorySelector;
import acidcompactor.plan.Inputs;
import acidcompactor.storage.Lister;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the metastore's statistics true across a compaction. Used under the compaction's lock. */
final class Statistics {
  private static final Logger LOG = LoggerFactory.getLogger(Statistics.class);

  private final Services services;
  private final Catalog catalog;

  Statistics(Services services) {
    this.services = services;
    this.catalog = services.metastore().catalog();
  }

  /**
   * A write stores its statistics before it commits, and Hive distrusts them only while it
   * remembers the abort. Cleaning ends that, and count(*) would then include the aborted rows.
   */
  void distrustAborted(List<Partition> partitions, WriteIds writeIds) throws MetastoreException {
    for (Partition partition : partitions) {
      if (writeIds.aborted().contains(partition.statisticsWriteId())) {
        catalog.updateStatistics(partition.target(), Map.of(), writeIds);
      }
    }
  }

  /** Records the files that readers will see once {@code txn} commits. It never fails the work. */
  void recordFiles(Target target, TableKind kind, Location location, long txn) {
    try {
      Txns txns = services.metastore().transactions().snapshot();
      WriteIds writeIds = services.metastore().transactions().writeIds(target.table(), txns);
      IdSet others = IdSet.of(txns.open().stream().filter(id -> id != txn).boxed().toList());
      Snapshot committed =
          Snapshot.ofReader(writeIds, new Txns(txns.highWatermark(), others, txns.aborted()));
      Inputs current = DirectorySelector.select(Lister.list(location), committed, kind).current();
      catalog.updateStatistics(
          target,
          Map.of("numFiles", "" + current.files().size(), "totalSize", "" + current.bytes()),
          writeIds);
    } catch (IOException e) {
      LOG.warn("The file count and size in the metastore are out of date. {}", Messages.of(e));
    }
  }
}
