package acidcompactor.sandbox.server;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import acidcompactor.sandbox.protocol.Endpoint;
import acidcompactor.sandbox.protocol.Layout;
import acidcompactor.sandbox.protocol.Lifecycle;
import java.io.IOException;
import java.net.BindException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The process. Arguments: the state folder, the Thrift port, and the schema's scripts. */
public final class Server {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);

  private Server() {}

  public static void run(String[] args, Engine engine) {
    Layout layout = new Layout(Path.of(args[0]));
    List<Path> schemaScripts = Stream.of(args).skip(2).map(Path::of).toList();
    new Thread(Server::followParent, "lifeline").start();
    try (FileChannel lock = FileChannel.open(layout.serverLock(), CREATE, WRITE)) {
      if (lock.tryLock() == null) {
        throw new IOException("Another sandbox is using " + layout.root() + "; stop it first.");
      }
      serve(engine, layout, Integer.parseInt(args[1]), schemaScripts);
    } catch (Throwable e) {
      LOG.error("The sandbox cannot go on.", e);
      Runtime.getRuntime().halt(e instanceof BindException ? Lifecycle.PORT_TAKEN : 1);
    }
  }

  private static void serve(Engine engine, Layout layout, int thriftPort, List<Path> schemaScripts)
      throws Exception {
    Derby.prepare(layout, schemaScripts);
    engine.startMetastore(thriftPort);
    Runtime.getRuntime().addShutdownHook(new Thread(Server::shutDown, "shutdown"));
    SqlListener sql = new SqlListener(engine);
    new Endpoint(
            ProcessHandle.current().pid(),
            System.getProperty(Lifecycle.INSTANCE_PROPERTY, ""),
            thriftPort,
            sql.port(),
            sql.token())
        .write(layout.endpoint());
    sql.serve();
  }

  /** The kernel closes the parent's end of this pipe however the parent dies. */
  private static void followParent() {
    try {
      if (System.in.read() == Lifecycle.DETACH) {
        return;
      }
    } catch (IOException e) {
      LOG.warn("Lost the parent process.", e);
    }
    // Nobody is left to kill a shutdown that hangs, and Derby recovers from its log.
    Runtime.getRuntime().halt(0);
  }

  /** Halts, because the hooks of Hive and Tez wait many seconds for work that no longer matters. */
  private static void shutDown() {
    try {
      Derby.shutDown();
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }
}
