package acidcompactor.live;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import acidcompactor.pool.Tasks;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A loopback relay in front of the metastore, which holds up one kind of call for a test's step.
 */
final class Interposer implements AutoCloseable {
  private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final List<Exception> failures = new CopyOnWriteArrayList<>();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Tasks.daemonThreads("interposer"));

  interface Step {
    void run() throws Exception;
  }

  /** Runs {@code step} before each call whose name starts with {@code call} is passed on. */
  Interposer(String metastoreUri, String call, Step step) throws IOException {
    int port = URI.create(metastoreUri).getPort();
    threads.submit(
        () -> {
          while (true) {
            Socket client = server.accept();
            Socket metastore = new Socket(InetAddress.getLoopbackAddress(), port);
            pump(client, metastore, call, step);
            pump(metastore, client, call, () -> {});
          }
        });
  }

  private void pump(Socket from, Socket to, String call, Step step) throws IOException {
    sockets.add(from);
    to.setTcpNoDelay(true);
    threads.submit(
        () -> {
          try (from;
              to) {
            byte[] bytes = new byte[1 << 16];
            for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
              // A message starts with its version, and the length and text of the call's name.
              if (new String(bytes, 0, count, ISO_8859_1).startsWith(call, 8)) {
                attempt(step);
              }
              to.getOutputStream().write(bytes, 0, count);
            }
            return null;
          }
        });
  }

  private void attempt(Step step) {
    try {
      step.run();
    } catch (Exception e) {
      failures.add(e);
    }
  }

  String uri() {
    return "thrift://127.0.0.1:" + server.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdownNow();
    if (!failures.isEmpty()) {
      throw new IOException("The interposed step failed", failures.get(0));
    }
  }
}
