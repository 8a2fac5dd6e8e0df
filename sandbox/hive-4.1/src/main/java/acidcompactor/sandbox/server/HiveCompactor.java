package acidcompactor.sandbox.server;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.ShowCompactResponseElement;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.txn.compactor.Cleaner;
import org.apache.hadoop.hive.ql.txn.compactor.CompactorThread;
import org.apache.hadoop.hive.ql.txn.compactor.Initiator;
import org.apache.hadoop.hive.ql.txn.compactor.Worker;

/** Runs Hive's own compactor threads on demand, with a session's settings. */
final class HiveCompactor {
  private final HiveConf conf;
  private final List<Worker> workers = new ArrayList<>();
  private final AtomicBoolean stop = new AtomicBoolean();

  HiveCompactor(HiveConf conf) {
    this.conf = conf;
  }

  void initiate() throws Exception {
    runOnce(new Initiator());
  }

  /** Runs the worker until no request waits, or a pass takes none. */
  void drainQueue() throws Exception {
    List<Long> before = List.of();
    List<Long> waiting = waitingRequests();
    while (!waiting.isEmpty() && !waiting.equals(before)) {
      runOnce(new Worker());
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
      Worker worker = new Worker();
      if (words.length > 1) {
        worker.setPoolName(words[1]);
      }
      worker.setConf(new HiveConf(conf));
      worker.init(stop);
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

  void clean() throws Exception {
    // Hive treats very recent transaction ids as possibly open, which would hold the cleaner back.
    Thread.sleep(
        MetastoreConf.getTimeVar(
            conf, MetastoreConf.ConfVars.TXN_OPENTXN_TIMEOUT, TimeUnit.MILLISECONDS));
    runOnce(new Cleaner());
  }

  private List<Long> waitingRequests() throws HiveException {
    return Hive.get(conf).showCompactions().getCompacts().stream()
        .filter(request -> request.getState().equals("initiated"))
        .map(ShowCompactResponseElement::getId)
        .sorted()
        .toList();
  }

  /** These threads make exactly one pass when their stop flag is already set. */
  private void runOnce(CompactorThread thread) throws Exception {
    thread.setConf(new HiveConf(conf));
    thread.init(new AtomicBoolean(true));
    thread.start();
    thread.join();
  }
}
