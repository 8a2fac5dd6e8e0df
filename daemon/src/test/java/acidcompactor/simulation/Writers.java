package acidcompactor.simulation;

import acidcompactor.fake.FakeMetastore;
import acidcompactor.fake.HiveClient;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.IdSet;
import acidcompactor.model.TxnId;
import acidcompactor.model.WriteIds;
import acidcompactor.testing.RandomTable.Fate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/**
 * The statements that write one table. They keep their own account of how each write ended, which
 * never forgets an abort. Each takes its id before it writes, so the files' times are a real
 * site's.
 */
final class Writers {
  private final FakeMetastore metastore;
  private final HiveClient hive;
  private final SimulatedTable table;
  private final TableName name;
  private final Random random;
  private final Set<Long> open = new TreeSet<>();
  private final Set<Long> aborted = new TreeSet<>();
  private final Set<TxnId> unforgettable = new TreeSet<>();
  private final Set<Target> overwritten = new HashSet<>();
  private final List<Faults.Meanwhile> endings = new ArrayList<>();
  private long lastId;

  private record Write(TxnId txn, long id) {}

  Writers(FakeMetastore metastore, SimulatedTable table, Random random) {
    this.metastore = metastore;
    this.hive = metastore.client();
    this.table = table;
    this.name = table.name();
    this.random = random;
  }

  /** What has really committed, whatever the metastore says. */
  WriteIds truth() {
    return new WriteIds(lastId, IdSet.of(open), IdSet.of(aborted));
  }

  /** The aborts that no call can make the metastore drop. */
  Set<TxnId> unforgettable() {
    return unforgettable;
  }

  Set<Target> overwritten() {
    return overwritten;
  }

  /** One statement that adds rows to every partition. */
  void insertEverywhere(Fate fate) throws IOException {
    Write write = beginEverywhere();
    for (SimulatedTable.Part part : table.partitions()) {
      part.rows().insert(write.id);
      reportMove(write, part);
    }
    end(write, fate);
  }

  void change(SimulatedTable.Part part, Fate fate) throws IOException {
    Write write = begin(part.target());
    part.rows().change(write.id, truth());
    end(write, fate);
  }

  /** An everyday statement, with any fate. */
  void writeSomething() throws IOException {
    SimulatedTable.Part part = somePartition();
    Fate fate = Fate.values()[random.nextInt(6) % 4 % 3];
    switch (random.nextInt(7)) {
      case 0 -> insertEverywhere(fate);
      case 1 -> insert(part, fate);
      case 2, 3 -> change(part, fate);
      case 4, 5 -> stream(part, fate);
      default -> overwrite(part, fate == Fate.OPEN ? Fate.COMMITTED : fate);
    }
  }

  /** A statement that aborts, and of which the metastore's record misleads. */
  void failMisleadingly() throws IOException {
    switch (random.nextInt(6)) {
      case 0 -> lockBeforeTakingAnId(somePartition());
      case 1, 2 -> recompileAndAbortLate(somePartition());
      default -> {
        if (table.isPartitioned()) {
          failBetweenMoves();
        } else {
          recompileAndAbortLate(somePartition());
        }
      }
    }
  }

  void endOpenWrites() throws IOException {
    for (Faults.Meanwhile ending : endings) {
      ending.run();
    }
    endings.clear();
  }

  void insert(SimulatedTable.Part part, Fate fate) throws IOException {
    Write write = begin(part.target());
    part.rows().insert(write.id);
    end(write, fate);
  }

  private void overwrite(SimulatedTable.Part part, Fate fate) throws IOException {
    // Its lock keeps out every other writer.
    endOpenWrites();
    Write write = begin(part.target());
    part.rows().overwrite(write.id);
    end(write, fate);
    if (fate == Fate.COMMITTED) {
      overwritten.add(part.target());
    }
  }

  private void stream(SimulatedTable.Part part, Fate lastFate) throws IOException {
    List<Write> batch = new ArrayList<>();
    for (int left = 2 + random.nextInt(3); left > 0; left--) {
      batch.add(begin(part.target()));
    }
    part.rows().stream(batch.get(0).id, lastId);
    for (Write write : batch) {
      end(
          write,
          write.id == lastId ? lastFate : random.nextInt(4) == 0 ? Fate.ABORTED : Fate.COMMITTED);
    }
  }

  /** It has files everywhere, and is on record for one partition; or for none, on Hive 3.1. */
  private void failBetweenMoves() throws IOException {
    Write write = beginEverywhere();
    for (SimulatedTable.Part part : table.directories()) {
      part.rows().insert(write.id);
    }
    if (random.nextInt(4) > 0) {
      reportMove(write, table.partitions().get(0));
    }
    end(write, Fate.ABORTED);
  }

  /** A compaction can pass the id under which it is on record, before it has written a file. */
  private void recompileAndAbortLate(SimulatedTable.Part part) throws IOException {
    Write first = begin(part.target());
    open.remove(first.id);
    Write write = issued(first.txn, hive.takeWriteIdAgain(first.txn, name));
    endings.add(
        () -> {
          // Hive 3.1 itself fails on a partition whose only base has aborted.
          if (metastore.features().suffixes() && random.nextBoolean()) {
            part.rows().overwrite(write.id);
          } else {
            part.rows().insert(write.id);
          }
          end(write, Fate.ABORTED);
        });
  }

  private void lockBeforeTakingAnId(SimulatedTable.Part part) throws IOException {
    TxnId txn = hive.open();
    hive.lockForWrite(txn, part.target());
    Write write = issued(txn, hive.takeWriteId(txn, name));
    part.rows().insert(write.id);
    end(write, Fate.ABORTED);
    if (metastore.features().suffixes()) {
      unforgettable.add(txn);
    }
  }

  private SimulatedTable.Part somePartition() {
    return table.partitions().get(random.nextInt(table.partitions().size()));
  }

  private Write begin(Target target) throws IOException {
    TxnId txn = hive.beginWrite(target);
    return issued(txn, hive.takeWriteId(txn, name));
  }

  private Write beginEverywhere() throws IOException {
    if (!table.isPartitioned()) {
      return begin(Target.of(name));
    }
    TxnId txn = hive.open();
    Write write = issued(txn, hive.takeWriteId(txn, name));
    hive.lockForDynamicWrite(txn, name);
    return write;
  }

  private void reportMove(Write write, SimulatedTable.Part part) throws IOException {
    if (table.isPartitioned()) {
      hive.moved(write.txn, name, part.target().partition().stream().toList());
    }
  }

  private Write issued(TxnId txn, long id) {
    lastId = id;
    open.add(id);
    return new Write(txn, id);
  }

  private void end(Write write, Fate fate) throws IOException {
    if (fate == Fate.OPEN) {
      endings.add(() -> end(write, random.nextBoolean() ? Fate.ABORTED : Fate.COMMITTED));
      return;
    }
    open.remove(write.id);
    if (fate == Fate.COMMITTED) {
      hive.commit(write.txn);
    } else {
      aborted.add(write.id);
      metastore.transactions().abort(write.txn);
    }
  }
}
