package acidcompactor.fake;

import acidcompactor.metastore.HeldLock;
import acidcompactor.metastore.Leases;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.metastore.Transaction;
import acidcompactor.metastore.Transactions;
import acidcompactor.model.IdSet;
import acidcompactor.model.TxnId;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteIds;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** HMS's transactions and locks in memory. It forgets an abort the moment that HMS could. */
public final class FakeTransactions implements Transactions, Leases {
  private final Clock clock;
  private final Map<TxnId, Transaction> live = new TreeMap<>();
  private final Set<TxnId> compactions = new HashSet<>();
  private final List<Component> components = new ArrayList<>();
  private final Map<TableName, List<TxnId>> writers = new HashMap<>();
  private final Map<Long, FakeLock> locks = new TreeMap<>();
  private Consumer<TxnId> onCommit = txn -> {};
  private long lastTxn;
  private long lastLock;

  private record Component(TxnId txn, Target target, long writeId) {}

  private record FakeLock(
      Optional<TxnId> txn, String name, Optional<TableName> table, String agent, Instant beat) {}

  FakeTransactions(Clock clock) {
    this.clock = clock;
  }

  public TxnId open(String user) {
    TxnId txn = new TxnId(++lastTxn);
    live.put(txn, new Transaction(txn, false, user, "host", clock.instant(), clock.instant()));
    return txn;
  }

  /** Opens a transaction that has the table's next write id. */
  public TxnId beginWrite(TableName table) {
    TxnId txn = open("ingest");
    List<TxnId> txns = writers.computeIfAbsent(table, unused -> new ArrayList<>());
    txns.add(txn);
    record(txn, Target.of(table), txns.size());
    share(txn, table);
    return txn;
  }

  /** Takes the lock of a statement that reads or writes the table. */
  public void share(TxnId txn, TableName table) {
    locks.put(
        ++lastLock,
        new FakeLock(Optional.of(txn), "shared-" + txn, Optional.of(table), "", clock.instant()));
  }

  /** What HMS's housekeeping does to clients that have stopped beating. */
  public void timeOutCompactions() throws MetastoreException {
    for (TxnId txn : List.copyOf(compactions)) {
      abort(txn);
    }
  }

  void record(TxnId txn, Target target, long writeId) {
    components.add(new Component(txn, target, writeId));
  }

  void forgetAborts(Target scope, long upTo) {
    components.removeIf(
        c ->
            snapshot().isAborted(c.txn)
                && c.writeId <= upTo
                && c.target.table().equals(scope.table())
                && (scope.partition().isEmpty() || scope.equals(c.target)));
    purge();
  }

  void onCommit(Consumer<TxnId> listener) {
    onCommit = listener;
  }

  private void purge() {
    live.values()
        .removeIf(t -> t.aborted() && components.stream().noneMatch(c -> c.txn.equals(t.id())));
  }

  private boolean isOpen(TxnId txn) {
    return live.containsKey(txn) && !live.get(txn).aborted();
  }

  @Override
  public Txns snapshot() {
    IdSet all = IdSet.of(live.keySet().stream().map(TxnId::value).toList());
    return new Txns(lastTxn, all, all)
        .withOpenOnly(this::isOpen)
        .withAbortedOnly(txn -> !isOpen(txn));
  }

  @Override
  public List<Transaction> list() {
    return List.copyOf(live.values());
  }

  @Override
  public WriteIds writeIds(TableName table, Txns txns) {
    List<TxnId> owners = writers.getOrDefault(table, List.of());
    long high = owners.stream().filter(txn -> !txn.isAfter(txns.last())).count();
    IdSet ids = IdSet.of(LongStream.rangeClosed(1, high).boxed().toList());
    return new WriteIds(
        high,
        ids.filter(id -> txns.isOpen(owners.get((int) id - 1))),
        ids.filter(id -> txns.isAborted(owners.get((int) id - 1))));
  }

  @Override
  public Map<TableName, WriteIds> writeMarks(List<TableName> tables, Txns txns) {
    Map<TableName, WriteIds> marks = new LinkedHashMap<>();
    tables.forEach(table -> marks.put(table, writeIds(table, txns)));
    return marks;
  }

  @Override
  public TxnId openCompaction(String agent) {
    TxnId txn = open("compactor");
    compactions.add(txn);
    return txn;
  }

  @Override
  public Lock lockForCompaction(TxnId txn, Target target, String agent) throws MetastoreException {
    if (!isOpen(txn)) {
      throw FakeMetastore.refusal("transaction " + txn + " has ended");
    }
    locks.put(
        ++lastLock,
        new FakeLock(
            Optional.of(txn),
            target.toString(),
            Optional.of(target.table()),
            agent,
            clock.instant()));
    return check(new Lock(lastLock, false));
  }

  @Override
  public List<HeldLock> locks() {
    return locks.entrySet().stream()
        .map(
            held -> {
              FakeLock lock = held.getValue();
              return new HeldLock(
                  held.getKey(),
                  lock.table.map(TableName::database).orElse("none"),
                  lock.table.map(TableName::table),
                  Optional.empty(),
                  "ACQUIRED",
                  "SHARED_READ",
                  OptionalLong.empty(),
                  lock.txn,
                  Optional.of(lock.beat),
                  Optional.empty(),
                  "user",
                  "host",
                  Optional.of(lock.agent));
            })
        .toList();
  }

  @Override
  public Lock check(Lock lock) throws MetastoreException {
    if (!locks.containsKey(lock.id())) {
      throw FakeMetastore.refusal("no lock " + lock.id());
    }
    return new Lock(lock.id(), holders(locks.get(lock.id()).name).get(0).id() == lock.id());
  }

  @Override
  public boolean heartbeat(TxnId txn, Optional<Lock> lock) {
    if (isOpen(txn)) {
      Transaction old = live.get(txn);
      live.put(
          txn, new Transaction(txn, false, old.user(), old.host(), old.started(), clock.instant()));
    }
    return isOpen(txn);
  }

  @Override
  public void commit(TxnId txn) throws MetastoreException {
    if (!isOpen(txn)) {
      throw FakeMetastore.refusal("transaction " + txn + " has ended");
    }
    live.remove(txn);
    components.removeIf(component -> component.txn.equals(txn));
    end(txn);
    onCommit.accept(txn);
  }

  @Override
  public void abort(TxnId txn) throws MetastoreException {
    Transaction old = live.get(txn);
    if (old == null) {
      throw FakeMetastore.refusal("no transaction " + txn);
    }
    live.put(
        txn,
        new Transaction(txn, true, old.user(), old.host(), old.started(), old.lastHeartbeat()));
    end(txn);
    purge();
  }

  private void end(TxnId txn) {
    compactions.remove(txn);
    locks.values().removeIf(lock -> lock.txn.equals(Optional.of(txn)));
  }

  @Override
  public OptionalLong tryAcquire(String name, String agent) {
    if (!holders(name).isEmpty()) {
      return OptionalLong.empty();
    }
    locks.put(
        ++lastLock, new FakeLock(Optional.empty(), name, Optional.empty(), agent, clock.instant()));
    return OptionalLong.of(lastLock);
  }

  @Override
  public boolean renew(long id) {
    return locks.computeIfPresent(
            id, (key, l) -> new FakeLock(l.txn, l.name, l.table, l.agent, clock.instant()))
        != null;
  }

  @Override
  public void release(long id) {
    locks.remove(id);
  }

  @Override
  public List<Holder> holders(String name) {
    return locks.entrySet().stream()
        .filter(lock -> lock.getValue().name.equals(name))
        .map(lock -> new Holder(lock.getKey(), lock.getValue().agent, lock.getValue().beat))
        .toList();
  }
}
