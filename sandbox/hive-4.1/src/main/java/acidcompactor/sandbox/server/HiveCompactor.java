package acidcompactor.sandbox.server;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.ShowCompactResponseElement;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Runs Hive's own compactor threads on demand, with a session's settings. */
final class HiveCompactor {
  private final HiveConf conf;
  private final Engine engine;
  private final List<Thread> workers = new ArrayList<>();
  private final AtomicBoolean stop = new AtomicBoolean();

  HiveCompactor(Engine engine, HiveConf conf) {
    this.engine = engine;
    this.conf = conf;
  }

  /** Runs the worker until no request waits, or a pass takes none. */
  void drainQueue() throws Exception {
    List<Long> before = List.of();
    List<Long> waiting = waitingRequests();
    while (!waiting.isEmpty() && !waiting.equals(before)) {
      runOnce(Engine.Role.WORKER);
      before = waiting;
      waiting = waitingRequests();
    }
  }

  /** Takes a count, and perhaps the name of a pool. */
  void keepWorkers(String arguments) throws Exception {
    String[] words = arguments.split("\\s+", 2);
    int count = Integer.parseInt(words[0]);
    stopWorkers();
    stop.set(false);
    while (workers.size() < count) {
      Thread worker =
          engine.compactorThread(
              Engine.Role.WORKER, new HiveConf(conf), Stream.of(words).skip(1).findFirst(), stop);
      worker.start();
      workers.add(worker);
    }
  }

  /** Lets each finish its request. */
  void stopWorkers() {
    stop.set(true);
    workers.forEach(Uninterruptibles::joinUninterruptibly);
    workers.clear();
  }

  private List<Long> waitingRequests() throws HiveException {
    return Hive.get(conf).showCompactions().getCompacts().stream()
        .filter(request -> request.getState().equals("initiated"))
        .map(ShowCompactResponseElement::getId)
        .sorted()
        .toList();
  }

  void runOnce(Engine.Role role) throws Exception {
    Thread thread =
        engine.compactorThread(role, new HiveConf(conf), Optional.empty(), new AtomicBoolean(true));
    thread.start();
    thread.join();
  }
}
