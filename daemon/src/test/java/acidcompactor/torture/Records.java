package acidcompactor.torture;

import static org.assertj.core.api.Assertions.assertThatIOException;

import acidcompactor.sandbox.HiveSession;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;

/** What the metastore has on record about one history, as Hive's SHOW statements tell it. */
final class Records {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final Duration POLL = Duration.ofMillis(50);

  private final HiveSession session;
  private final String database;
  private final boolean purgesByItself;
  private final SortedSet<Long> notOurs = new TreeSet<>();
  private long marker;

  /**
   * Starts from now.
   *
   * @param purgesByItself false for HMS 3.1, whose aborts are purged by the daemon's own pass
   */
  Records(HiveSession session, String database, boolean purgesByItself) throws IOException {
    this.session = session;
    this.database = database;
    this.purgesByItself = purgesByItself;
    notOurs.addAll(transactions("ABORTED"));
  }

  SortedSet<Long> open() throws IOException {
    return transactions("OPEN");
  }

  SortedSet<Long> aborts() throws IOException {
    SortedSet<Long> aborts = transactions("ABORTED");
    aborts.removeAll(notOurs);
    return aborts;
  }

  private SortedSet<Long> transactions(String state) throws IOException {
    SortedSet<Long> ids = new TreeSet<>();
    for (String line : session.execute("show transactions")) {
      String[] fields = line.split("\t");
      if (fields[1].equals(state)) {
        ids.add(Long.parseLong(fields[0]));
      }
    }
    return ids;
  }

  /** The queue and its history. */
  List<String> entries() throws IOException {
    return session.execute("show compactions").stream()
        .filter(line -> line.contains("\t" + database + "\t"))
        .toList();
  }

  List<String> liveEntries() throws IOException {
    return entries().stream()
        .filter(line -> line.split("\t")[5].matches("initiated|working|ready for cleaning"))
        .toList();
  }

  /**
   * Notes that a pass may have allowed HMS to forget an abort. Nothing shows that until HMS does
   * so, a second or two later. So this leaves an abort with no writes, which goes no sooner.
   */
  void markPass() throws IOException {
    if (purgesByItself && !aborts().isEmpty()) {
      marker = abortEmptyTransaction();
      // HMS never purges its newest transaction.
      abortEmptyTransaction();
    }
  }

  private long abortEmptyTransaction() throws IOException {
    assertThatIOException()
        .isThrownBy(() -> session.execute("select no_such_column from t"))
        .withMessageContaining("no_such_column");
    long txn = transactions("ABORTED").last();
    notOurs.add(txn);
    return txn;
  }

  /** Waits until HMS has forgotten every abort that the passes so far have allowed it to. */
  void awaitPurge() throws IOException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    for (SortedSet<Long> left = transactions("ABORTED");
        left.contains(marker) && !notOurs.containsAll(left);
        left = transactions("ABORTED")) {
      if (System.nanoTime() > deadline) {
        throw new IOException("HMS does not purge the empty aborted transaction " + marker + ".");
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }
}
