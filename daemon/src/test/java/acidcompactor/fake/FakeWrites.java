package acidcompactor.fake;

import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.IdSet;
import acidcompactor.model.TxnId;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteIds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** What HMS knows of who wrote where: {@code TXN_TO_WRITE_ID} and {@code TXN_COMPONENTS}. */
final class FakeWrites {
  private final boolean hive3;
  private final List<Allocation> allocations = new ArrayList<>();
  private final List<Allocation> swept = new ArrayList<>();
  private final List<Component> components = new ArrayList<>();

  private record Allocation(TxnId txn, TableName table, long writeId) {}

  private record Component(TxnId txn, Target target, OptionalLong writeId) {}

  FakeWrites(boolean hive3) {
    this.hive3 = hive3;
  }

  private List<Allocation> of(TableName table) {
    return allocations.stream().filter(a -> a.table.equals(table)).toList();
  }

  private OptionalLong writeId(TxnId txn, TableName table) {
    return of(table).stream().filter(a -> a.txn.equals(txn)).mapToLong(a -> a.writeId).findAny();
  }

  long allocate(TxnId txn, TableName table) {
    return writeId(txn, table).orElseGet(() -> issue(txn, table));
  }

  /** The old id then belongs to nobody, but the components keep it. */
  long reallocate(TxnId txn, TableName table) {
    return hive3 ? allocate(txn, table) : issue(txn, table);
  }

  private long issue(TxnId txn, TableName table) {
    long next = of(table).stream().mapToLong(a -> a.writeId).max().orElse(0) + 1;
    allocations.removeIf(a -> a.txn.equals(txn) && a.table.equals(table));
    allocations.add(new Allocation(txn, table, next));
    return next;
  }

  WriteIds writeIds(TableName table, Txns txns) {
    List<Allocation> all = of(table);
    long high = ids(all, txn -> !txn.isAfter(txns.last())).stream().max().orElse(0);
    return new WriteIds(
        high, ids(all, txns::isOpen).upTo(high), ids(all, txns::isAborted).upTo(high));
  }

  private static IdSet ids(List<Allocation> all, Predicate<TxnId> owner) {
    return IdSet.of(all.stream().filter(a -> owner.test(a.txn)).map(a -> a.writeId).toList());
  }

  void recordCompaction(TxnId txn, Target target, long writeId) {
    components.add(new Component(txn, target, OptionalLong.of(writeId)));
  }

  void recordLock(TxnId txn, Target target) {
    components.add(new Component(txn, target, writeId(txn, target.table())));
  }

  void recordDynamicLock(TxnId txn, TableName table) {
    if (!hive3) {
      recordLock(txn, Target.of(table));
    }
  }

  void recordMove(TxnId txn, TableName table, List<String> partitions) {
    components.removeIf(c -> c.txn.equals(txn) && c.target.equals(Target.of(table)));
    partitions.forEach(name -> recordLock(txn, new Target(table, Optional.of(name))));
  }

  void committed(TxnId txn) {
    components.removeIf(c -> c.txn.equals(txn));
  }

  /** HMS 4 goes by the components. On 3.1 we do it ourselves, and go by the write ids. */
  void forgetAborts(Target scope, long upTo, Txns txns) {
    if (!hive3) {
      components.removeIf(
          c ->
              txns.isAborted(c.txn)
                  && c.writeId.orElse(Long.MAX_VALUE) <= upTo
                  && c.target.table().equals(scope.table())
                  && (scope.partition().isEmpty() || scope.equals(c.target)));
    } else if (scope.partition().isEmpty()) {
      of(scope.table()).stream()
          .filter(a -> txns.isAborted(a.txn) && a.writeId <= upTo)
          .forEach(swept::add);
    }
  }

  boolean keepsOnRecord(TxnId aborted) {
    return hive3
        ? allocations.stream().anyMatch(a -> a.txn.equals(aborted) && !swept.contains(a))
        : components.stream().anyMatch(c -> c.txn.equals(aborted));
  }
}
