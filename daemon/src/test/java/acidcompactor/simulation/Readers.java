package acidcompactor.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.fake.FakeTransactions;
import acidcompactor.model.AcidDirectory;
import acidcompactor.model.DataFile;
import acidcompactor.model.TxnId;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteIds;
import acidcompactor.plan.Selection;
import acidcompactor.run.OfflineDirectory;
import acidcompactor.testing.Folders;
import acidcompactor.testing.Tables;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Queries of the whole table. Each must get the rows that had committed when it began. */
final class Readers {
  private final FakeTransactions transactions;
  private final SimulatedTable table;
  private final boolean hive3;
  private final Supplier<WriteIds> truth;
  private final Deque<Query> open = new ArrayDeque<>();

  // Reading is most of a history's cost, and most steps leave most directories as they were.
  private final Map<List<Object>, List<String>> rowsRead = new HashMap<>();

  private record Query(TxnId txn, List<Scan> scans) {}

  /** Of one directory: the snapshot, what it listed at first, and the rows it is due. */
  private record Scan(
      SimulatedTable.Part part, OfflineDirectory view, Selection listed, List<String> rows) {}

  Readers(
      FakeTransactions transactions,
      SimulatedTable table,
      boolean hive3,
      Supplier<WriteIds> truth) {
    this.transactions = transactions;
    this.table = table;
    this.hive3 = hive3;
    this.truth = truth;
  }

  void open() throws IOException {
    open.add(begin());
  }

  void closeOldest() throws IOException {
    end(open.remove());
  }

  /** Ends each query, and begins another in its place. */
  void renew() throws IOException {
    for (int left = open.size(); left > 0; left--) {
      closeOldest();
      open();
    }
  }

  /** A query that begins now, which also shows any abort that was forgotten too soon. */
  void runOne() throws IOException {
    Query query = begin();
    for (Scan scan : query.scans) {
      check(scan, scan.listed);
    }
    transactions.commit(query.txn);
  }

  private Query begin() throws IOException {
    TxnId txn = transactions.open("reader");
    Txns txns = transactions.snapshot();
    List<Scan> scans = new ArrayList<>();
    for (SimulatedTable.Part part : table.directories()) {
      OfflineDirectory view =
          new OfflineDirectory(
              Folders.location(part.directory()),
              Tables.format(Map.of()),
              transactions.writeIds(table.name(), txns),
              txns);
      scans.add(
          new Scan(part, view, view.select(), Tables.lines(part.rows().liveRows(truth.get()))));
    }
    return new Query(txn, scans);
  }

  private void end(Query query) throws IOException {
    for (Scan scan : query.scans) {
      for (DataFile file : scan.listed.current().files()) {
        assertThat(scan.part.directory().resolve(file.path())).as("a listed file").exists();
      }
      // It may as well list only now, as a query does that has waited for its locks.
      check(scan, scan.view.select());
    }
    transactions.commit(query.txn);
  }

  private void check(Scan scan, Selection selection) throws IOException {
    if (hive3 && selection.base().isEmpty()) {
      // Hive 3.1's getAcidState fails if it finds bases and can use none.
      assertThat(selection.pending())
          .as("not enough history in %s", scan.part.target())
          .noneMatch(found -> found.name().isBase() && found.compacted());
    }
    assertThat(read(scan, selection))
        .as("a reader's rows in %s", scan.part.target())
        .isEqualTo(scan.rows);
  }

  private List<String> read(Scan scan, Selection selection) throws IOException {
    List<AcidDirectory> directories = selection.current().directories();
    long highest = directories.stream().mapToLong(d -> d.name().high()).max().orElse(0);
    List<Object> input =
        List.of(
            scan.part.target(),
            selection.current().files(),
            selection.snapshot().writeIds().upTo(highest));
    if (!rowsRead.containsKey(input)) {
      rowsRead.put(input, Tables.rows(scan.view));
    }
    return rowsRead.get(input);
  }
}
