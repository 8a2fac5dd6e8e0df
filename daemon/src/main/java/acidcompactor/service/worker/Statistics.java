package acidcompactor.service.worker;

import acidcompactor.metastore.Partition;
import acidcompactor.metastore.Target;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TxnId;
import acidcompactor.model.Txns;
import acidcompactor.plan.Inputs;
import acidcompactor.service.Failures;
import acidcompactor.service.Isolation;
import acidcompactor.service.TablePolicy;
import acidcompactor.service.Warehouse;
import acidcompactor.storage.Lister;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the metastore's statistics true across a compaction. Used under the compaction's lock, and
 * never fails it.
 */
record Statistics(Warehouse warehouse, TablePolicy policy) {
  private static final Logger LOG = LoggerFactory.getLogger(Statistics.class);

  /** The cleaner keeps an abort, and its files, for as long as this has not succeeded. */
  void distrustAborted(List<Partition> partitions, Snapshot now) throws IOException {
    for (Partition partition :
        now.writeIds().aborted().isEmpty() ? List.<Partition>of() : partitions) {
      Isolation.attempt(
          () -> {
            if (policy.answersFromStatistics(partition)
                && warehouse.list(policy, partition, now).statisticsMayCountAborts(partition)) {
              warehouse
                  .metastore()
                  .catalog()
                  .updateStatistics(partition.target(), Map.of(), stored -> false, now.writeIds());
            }
          },
          failure ->
              LOG.warn(
                  "The aborts of {} stay on record, as its statistics may count their rows. {}",
                  partition.target(),
                  Failures.sentence(failure)));
    }
  }

  /**
   * Records the files that readers will see once {@code txn} commits.
   *
   * @param baseRows the rows of the base that it wrote, if it wrote one
   */
  void recordFiles(Target target, Location location, TxnId txn, OptionalLong baseRows) {
    if (!policy.gathersStatistics()) {
      return;
    }
    try {
      Snapshot now = warehouse.snapshot(target.table());
      Txns committed = now.txns().withOpenOnly(id -> !id.equals(txn));
      Inputs current =
          policy
              .select(Lister.list(location), Snapshot.ofReader(now.writeIds(), committed))
              .current();
      boolean counted = baseRows.isPresent() && current.deltas().isEmpty();
      warehouse
          .metastore()
          .catalog()
          .updateStatistics(
              target,
              Map.of("numFiles", "" + current.files().size(), "totalSize", "" + current.bytes()),
              stored ->
                  !counted || Long.toString(baseRows.getAsLong()).equals(stored.get("numRows")),
              now.writeIds());
    } catch (IOException e) {
      LOG.warn(
          "The file count and size in the metastore are out of date. {}", Failures.sentence(e));
    }
  }
}
