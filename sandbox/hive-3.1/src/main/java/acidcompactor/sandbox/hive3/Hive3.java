package acidcompactor.sandbox.hive3;

import acidcompactor.sandbox.server.Engine;
import acidcompactor.sandbox.server.Server;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.MetaStoreThread;
import org.apache.hadoop.hive.ql.DriverFactory;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.processors.CommandProcessorResponse;
import org.apache.hadoop.hive.ql.txn.compactor.Cleaner;
import org.apache.hadoop.hive.ql.txn.compactor.Initiator;
import org.apache.hadoop.hive.ql.txn.compactor.Worker;

/** Hive 3.1. */
public final class Hive3 implements Engine {
  private Hive3() {}

  public static void main(String[] args) {
    Server.run(args, new Hive3());
  }

  @Override
  public void startMetastore(int port) throws Exception {
    LoopbackMetastore.start(port);
  }

  @Override
  public void configure(HiveConf session) {
    session.set("hive.query.lifetime.hooks", OneJobAtATime.class.getName());
  }

  @Override
  public Query newQuery(HiveConf session) {
    IDriver driver = DriverFactory.newDriver(session);
    return new Query() {
      @Override
      public void compile(String sql) throws IOException {
        check(driver.compileAndRespond(sql));
      }

      @Override
      public void run() throws IOException {
        check(driver.run());
      }

      @Override
      public void run(String sql) throws IOException {
        check(driver.run(sql));
      }

      @Override
      public IDriver driver() {
        return driver;
      }
    };
  }

  private static void check(CommandProcessorResponse response) throws IOException {
    if (response.getResponseCode() != 0) {
      throw new IOException(response.getErrorMessage(), response.getException());
    }
  }

  @Override
  public Thread compactorThread(Role role, HiveConf conf, Optional<String> pool, AtomicBoolean stop)
      throws Exception {
    if (pool.isPresent()) {
      throw new IllegalArgumentException("Hive 3.1 has no pools; leave the name out.");
    }
    MetaStoreThread thread =
        switch (role) {
          case INITIATOR -> new Initiator();
          case WORKER -> new Worker();
          case CLEANER -> new Cleaner();
        };
    thread.setConf(conf);
    thread.init(stop, new AtomicBoolean());
    return (Thread) thread;
  }
}
