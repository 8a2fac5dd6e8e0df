package acidcompactor.service.cleaner;

import acidcompactor.metastore.Catalog;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Table;
import acidcompactor.metastore.TableName;
import acidcompactor.model.IdSet;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TxnId;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteIds;
import acidcompactor.plan.CleanupPlanner;
import acidcompactor.plan.Forgetting;
import acidcompactor.service.Failures;
import acidcompactor.service.Isolation;
import acidcompactor.service.Warehouse;
import acidcompactor.storage.Lister;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds what a table's aborted transactions have left in other tables.
 *
 * <p>A transaction stays on record for as long as one of its tables has a record of it. A
 * partitioned table can lose that record: to a move that filled no partition, or with a dropped
 * partition. Forgetting the abort for one table would then forget it for that one too.
 */
record SharedAborts(Warehouse warehouse) {
  private static final Logger LOG = LoggerFactory.getLogger(SharedAborts.class);

  List<Forgetting.Hold> holds(TableName table, Snapshot now) throws IOException {
    Metastore metastore = warehouse.metastore();
    Set<TxnId> writers = abortedWriters(table, now);
    Txns theirs = now.txns().withOpenOnly(txn -> false).withAbortedOnly(writers::contains);
    List<Forgetting.Hold> holds = new ArrayList<>();
    for (Map.Entry<TableName, WriteIds> other :
        metastore.transactions().writeMarks(allBut(table), theirs).entrySet()) {
      if (!other.getValue().aborted().isEmpty()) {
        Isolation.attempt(
            () -> holds.addAll(holdsIn(other.getKey(), theirs)),
            failure ->
                holds.add(
                    Forgetting.Hold.all(
                        "They also wrote to "
                            + other.getKey()
                            + ". "
                            + Failures.sentence(failure))));
      }
    }
    return holds;
  }

  private List<Forgetting.Hold> holdsIn(TableName name, Txns theirs) throws IOException {
    Optional<Table> table =
        warehouse.metastore().catalog().table(name).filter(Table::isPartitioned);
    if (table.isEmpty()) {
      return List.of();
    }
    Snapshot snapshot = warehouse.snapshot(name, theirs);
    List<Forgetting.Hold> holds = new ArrayList<>();
    for (Place place : Place.allOf(table.get(), warehouse)) {
      holds.addAll(
          CleanupPlanner.holdsFromAnotherTable(
              place.location(), Lister.list(place.location()), snapshot.writeIds()));
    }
    return holds;
  }

  /**
   * No call maps a write to its transaction. So the aborted transactions are numbered, and each
   * question, about those that have one bit set, gives that bit for every write.
   */
  private Set<TxnId> abortedWriters(TableName table, Snapshot now) throws MetastoreException {
    long[] aborted = now.txns().aborted().stream().toArray();
    long[] writes = now.writeIds().aborted().stream().toArray();
    int[] writers = new int[writes.length];
    for (int next = 1; next < aborted.length; next <<= 1) {
      int bit = next;
      Txns some =
          now.txns().withAbortedOnly(txn -> (Arrays.binarySearch(aborted, txn.value()) & bit) != 0);
      IdSet answer = warehouse.snapshot(table, some).writeIds().aborted();
      for (int i = 0; i < writes.length; i++) {
        writers[i] |= answer.contains(writes[i]) ? bit : 0;
      }
    }
    return IntStream.of(writers)
        .mapToObj(index -> new TxnId(aborted[index]))
        .collect(Collectors.toSet());
  }

  /** A database that we may not list is one that we do not serve. */
  private List<TableName> allBut(TableName table) throws IOException {
    Catalog catalog = warehouse.metastore().catalog();
    List<TableName> tables = new ArrayList<>();
    for (String database : catalog.databases()) {
      Isolation.attempt(
          () -> tables.addAll(catalog.managedTables(database)),
          failure -> LOG.debug("Cannot list the database {}", database, failure));
    }
    tables.remove(table);
    return tables;
  }
}
