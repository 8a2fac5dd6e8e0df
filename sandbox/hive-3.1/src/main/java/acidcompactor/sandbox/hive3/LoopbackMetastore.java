package acidcompactor.sandbox.hive3;

import acidcompactor.sandbox.protocol.Endpoint;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.ServerSocket;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.IHMSHandler;
import org.apache.hadoop.hive.metastore.RetryingHMSHandler;
import org.apache.hadoop.hive.metastore.TUGIBasedProcessor;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.security.TUGIContainingTransport;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TServerSocket;

/** Hive's own handler and threads. Its launcher is left out, as that listens on every interface. */
final class LoopbackMetastore {
  /** Each of these starts its threads only if the settings ask for them. */
  private static final List<String> STARTERS =
      List.of(
          "startCompactorInitiator",
          "startCompactorWorkers",
          "startCompactorCleaner",
          "startRemoteOnlyTasks");

  private LoopbackMetastore() {}

  static void start(int port) throws Exception {
    TServerSocket socket = new TServerSocket(new ServerSocket(port, 0, Endpoint.address()));
    Configuration conf = MetastoreConf.newMetastoreConf();
    conf.set("hive.metastore.uris", "");
    conf.set("metastore.thrift.uris", "");
    Field remote = HiveMetaStore.class.getDeclaredField("isMetaStoreRemote");
    remote.setAccessible(true);
    remote.set(null, true);
    IHMSHandler handler =
        RetryingHMSHandler.getProxy(
            conf, new HiveMetaStore.HMSHandler("sandbox", conf, false), false);
    TThreadPoolServer server =
        new TThreadPoolServer(
            new TThreadPoolServer.Args(socket)
                .processor(new TUGIBasedProcessor<>(handler))
                .transportFactory(new TUGIContainingTransport.Factory()));
    new Thread(server::serve, "metastore").start();
    for (String name : STARTERS) {
      Method starter = HiveMetaStore.class.getDeclaredMethod(name, Configuration.class);
      starter.setAccessible(true);
      starter.invoke(null, conf);
    }
  }
}
