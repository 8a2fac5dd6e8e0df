package acidcompactor.sandbox.server;

import java.io.IOException;
import java.net.BindException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge;
import org.apache.hadoop.security.UserGroupInformation;

/** Hive's own Thrift metastore, with its housekeeping threads. */
final class Metastore {
  private static final long POLL_MILLIS = 20;

  /** By name, because the constants' enum is not the same in every version of Hive. */
  private static final String REMOTE_TASKS = "metastore.task.threads.remote";

  private Metastore() {}

  /**
   * Returns once this very process serves the port.
   *
   * @throws BindException if another one has it
   */
  static void start(int port) throws IOException, InterruptedException {
    Configuration conf = configuration();
    AtomicBoolean ready = new AtomicBoolean();
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Thread server =
        new Thread(
            () -> {
              try {
                HiveMetaStore.startMetaStore(
                    port, HadoopThriftAuthBridge.getBridge(), conf, true, ready);
              } catch (Throwable e) {
                failure.set(e);
              }
            },
            "metastore");
    server.start();
    while (!ready.get()) {
      server.join(POLL_MILLIS);
      if (!server.isAlive()) {
        for (Throwable cause = failure.get(); cause != null; cause = cause.getCause()) {
          if (cause instanceof BindException taken) {
            throw taken;
          }
        }
        throw new IOException("The metastore did not start.", failure.get());
      }
    }
  }

  private static Configuration configuration() {
    Configuration conf = MetastoreConf.newMetastoreConf();
    // Spring and Kerberos take their switches from nowhere else.
    conf.getValByRegex("^(spring|java\\.security)\\.").forEach(System::setProperty);
    UserGroupInformation.setConfiguration(conf);
    // An empty list of URIs tells Hive's classes that they run inside the metastore.
    conf.set("hive.metastore.uris", "");
    conf.set("metastore.thrift.uris", "");
    // One default task lives in the Iceberg jar, and its absence would stop all the others.
    String tasks = MetastoreConf.get(conf, REMOTE_TASKS);
    conf.set(REMOTE_TASKS, tasks.replaceAll(",org\\.apache\\.iceberg[^,]*", ""));
    return conf;
  }
}
