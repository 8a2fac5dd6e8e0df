package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.pool.Tasks;
import acidcompactor.sandbox.HiveSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.IntStream;

/**
 * A writer for each partition and a slow reader, all in real Hive, with their own account of the
 * rows.
 */
final class SoakClients {
  static final int PARTITIONS = 2;

  final AtomicInteger writes = new AtomicInteger();
  final AtomicInteger reads = new AtomicInteger();

  private final Callable<HiveSession> sessions;
  private final ReadWriteLock hiveIsUp = new ReentrantReadWriteLock(true);
  private final List<Map<Integer, Integer>> rows = new ArrayList<>();
  private final List<Future<?>> clients = new ArrayList<>();
  private volatile boolean stopping;

  private interface Action {
    void on(HiveSession hive, Random random) throws Exception;
  }

  SoakClients(Callable<HiveSession> sessions) {
    this.sessions = sessions;
    IntStream.range(0, PARTITIONS).forEach(p -> rows.add(new TreeMap<>()));
    ExecutorService threads = Executors.newCachedThreadPool(Tasks.daemonThreads("client"));
    for (int p = 0; p < PARTITIONS; p++) {
      int partition = p;
      clients.add(
          threads.submit(
              () -> repeat(partition, (hive, random) -> write(hive, random, partition))));
    }
    clients.add(
        threads.submit(
            () ->
                repeat(
                    PARTITIONS,
                    (hive, random) ->
                        read(hive, random.nextInt(PARTITIONS), random.nextInt(4000)))));
    threads.shutdown();
  }

  private Void repeat(long seed, Action action) throws Exception {
    Random random = new Random(seed);
    while (!stopping) {
      hiveIsUp.readLock().lock();
      try (HiveSession hive = sessions.call()) {
        action.on(hive, random);
      } finally {
        hiveIsUp.readLock().unlock();
      }
      Thread.sleep(random.nextInt(1000));
    }
    return null;
  }

  private void write(HiveSession hive, Random random, int partition) throws IOException {
    Map<Integer, Integer> model = rows.get(partition);
    int id = writes.incrementAndGet();
    int residue = random.nextInt(5);
    String where = " where p = " + partition + " and id % 5 = " + residue;
    synchronized (model) {
      switch (model.isEmpty() ? 0 : random.nextInt(7)) {
        case 4 -> {
          hive.execute("update t set v = " + id + where);
          model.replaceAll((key, value) -> key % 5 == residue ? id : value);
        }
        case 5 -> {
          hive.execute("delete from t" + where);
          model.keySet().removeIf(key -> key % 5 == residue);
        }
        case 6 ->
            hive.execute("!abort insert into t partition (p=" + partition + ") values (-1, -1)");
        default -> {
          hive.execute("insert into t partition (p=" + partition + ") values (" + id + ", 0)");
          model.put(id, 0);
        }
      }
    }
  }

  /** Takes its snapshot, dawdles, and only then locks and reads. */
  void read(HiveSession hive, int partition, int dawdleMillis) throws Exception {
    List<String> expected = new ArrayList<>();
    synchronized (rows.get(partition)) {
      hive.execute("!compile select id, v from t where p = " + partition);
      rows.get(partition).forEach((id, value) -> expected.add(id + "\t" + value));
    }
    Thread.sleep(dawdleMillis);
    assertThat(hive.execute("!run")).containsExactlyInAnyOrderElementsOf(expected);
    reads.incrementAndGet();
  }

  /** Hive's SQL shares the metastore's process, so the clients sit a restart out. */
  void whileIdle(Callable<?> restart) throws Exception {
    Lock lock = hiveIsUp.writeLock();
    lock.lock();
    try {
      restart.call();
    } finally {
      lock.unlock();
    }
  }

  /** Throws what any client has failed with. */
  void check() throws Exception {
    for (Future<?> client : clients) {
      if (client.isDone() || stopping) {
        client.get();
      }
    }
  }

  void stop() throws Exception {
    stopping = true;
    check();
  }
}
