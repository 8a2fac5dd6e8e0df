package acidcompactor.service.cleaner;

import acidcompactor.metastore.HeldLock;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Target;
import acidcompactor.metastore.Transactions;
import acidcompactor.model.TableKind;
import acidcompactor.model.TxnId;
import acidcompactor.model.Txns;
import acidcompactor.service.Loop;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * Times deletes to fall between queries. Hive lists even the directories that a query does not
 * need, and if one goes just then, the query fails or takes the partition for empty. A lock of ours
 * would be no cure: Hive 4 fails every query that meets one.
 */
final class QueryGaps {
  private static final Duration POLL = Duration.ofMillis(10);

  /** In graces. It keeps waiting to a small part of the cleaner's time on a busy warehouse. */
  private static final int RESPITE = 10;

  private final Duration grace;
  private final InstantSource steadyClock;
  private final Transactions transactions;

  /** Every transaction up to this one has had its grace. */
  private TxnId oldUpTo = new TxnId(0);

  private Instant noWaitsUntil = Instant.MIN;

  QueryGaps(Transactions transactions, Duration grace, InstantSource steadyClock) {
    this.transactions = transactions;
    this.grace = grace;
    this.steadyClock = steadyClock;
  }

  /** On HDFS, Hive 4 lists a full-ACID partition in another way, which comes to no harm. */
  static boolean isNeededIn(URI partition, TableKind kind, boolean hive4) {
    return !(hive4 && kind == TableKind.FULL_ACID && "hdfs".equals(partition.getScheme()));
  }

  /**
   * Returns when no new transaction may be reading the target, or after the grace.
   *
   * @param check runs before each look, so that a delete can follow the last look at once
   */
  void await(Target target, Loop.Step check) throws IOException {

    check.run();
    if (grace.isZero() || steadyClock.instant().isBefore(noWaitsUntil)) {
      return;
    }
    long start = System.nanoTime();
    Txns first = transactions.snapshot();
    for (Txns now = first; anyMayRead(now, target); now = transactions.snapshot()) {
      if (System.nanoTime() - start > grace.toNanos()) {
        oldUpTo = first.last();
        if (anyMayRead(now, target)) {
          noWaitsUntil = steadyClock.instant().plus(grace.multipliedBy(RESPITE));
        }
        return;
      }
      LockSupport.parkNanos(POLL.toNanos());
      check.run();
    }
  }

  private boolean anyMayRead(Txns txns, Target target) throws MetastoreException {
    List<TxnId> recent = txns.openIds().stream().filter(txn -> txn.isAfter(oldUpTo)).toList();
    if (recent.isEmpty()) {
      return false;
    }
    Map<Optional<TxnId>, List<HeldLock>> locks =
        transactions.locks().stream().collect(Collectors.groupingBy(HeldLock::txn));
    return recent.stream()
        .anyMatch(txn -> mayRead(locks.getOrDefault(Optional.of(txn), List.of()), target));
  }

  /** One without locks is still being compiled. One that names partitions locks their table too. */
  static boolean mayRead(List<HeldLock> locks, Target target) {
    List<HeldLock> here =
        locks.stream().filter(lock -> lock.isOn(target.table()) && !lock.isOurs()).toList();
    List<String> partitions = here.stream().flatMap(lock -> lock.partition().stream()).toList();
    if (partitions.isEmpty() || target.partition().isEmpty()) {
      return locks.isEmpty() || !here.isEmpty();
    }
    // Hive 3.1 keeps them in lower case.
    return partitions.stream().anyMatch(target.partition().get()::equalsIgnoreCase);
  }
}
