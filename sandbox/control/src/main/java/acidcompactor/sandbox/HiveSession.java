package acidcompactor.sandbox;

import acidcompactor.sandbox.protocol.Endpoint;
import acidcompactor.sandbox.protocol.Wire;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;

/**
 * One Hive session, with its own settings and current database. Besides SQL it understands:
 *
 * <ul>
 *   <li>{@code set key=value} and {@code set key};
 *   <li>{@code !abort STATEMENT}, which writes the statement's files and then rolls back;
 *   <li>{@code !initiator} and {@code !cleaner}, one pass of Hive's own thread, and {@code
 *       !worker}, which runs Hive's own worker until it finds nothing to take;
 *   <li>{@code !workers COUNT [POOL]}, which keeps so many of Hive's workers running until the
 *       session ends or says another number;
 *   <li>{@code !compile QUERY}, which gives a query its transaction and snapshot but no lock yet,
 *       and {@code !run}, which runs that query. No other SQL may come between the two.
 * </ul>
 *
 * <p>Beware that Hive's own worker drops the rows of a full-ACID directory whose path is not ASCII.
 */
public final class HiveSession implements AutoCloseable {
  private static final int CLOSE_TIMEOUT_MILLIS = 10_000;

  private final Socket socket;
  private final Wire wire;
  private final Path log;

  private HiveSession(Socket socket, Path log) throws IOException {
    this.socket = socket;
    this.wire = new Wire(socket);
    this.log = log;
  }

  static HiveSession open(Endpoint endpoint, Path log) throws IOException {
    Socket socket = new Socket(Proxy.NO_PROXY);
    try {
      socket.connect(new InetSocketAddress(Endpoint.address(), endpoint.sqlPort()));
      HiveSession session = new HiveSession(socket, log);
      session.execute(endpoint.token());
      return session;
    } catch (IOException e) {
      socket.close();
      throw new IOException(
          "Cannot open a session in the sandbox (%s); see %s.".formatted(e.getMessage(), log), e);
    }
  }

  /**
   * Runs one statement and returns its rows as tab-separated lines.
   *
   * @throws IOException with Hive's message if the statement fails; the session stays usable
   */
  public synchronized List<String> execute(String oneStatement) throws IOException {
    if (socket.isClosed()) {
      throw new IOException("This Hive session is closed; connect again.");
    }
    Wire.Reply reply;
    try {
      wire.sendRequest(oneStatement);
      reply = wire.receiveReply();
    } catch (IOException e) {
      throw new IOException("The sandbox stopped answering; see %s.".formatted(log), e);
    }
    if (reply.error().isPresent()) {
      throw new IOException(reply.error().get());
    }
    return reply.rows();
  }

  /** Ends the session, and waits briefly for Hive to end any transaction that it still has. */
  @Override
  public void close() {
    try (socket) {
      socket.shutdownOutput();
      socket.setSoTimeout(CLOSE_TIMEOUT_MILLIS);
      // The server closes its end once it has tidied up.
      socket.getInputStream().readAllBytes();
    } catch (IOException alreadyGone) {
      // A session that is closed, or whose server has stopped, holds nothing to release.
    }
  }
}
