package acidcompactor.sandbox.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import acidcompactor.sandbox.protocol.Endpoint;
import acidcompactor.sandbox.protocol.Wire;
import acidcompactor.sandbox.protocol.Wire.Reply;
import java.io.EOFException;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.MessageDigest;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Accepts SQL connections, and gives each one that knows the token a thread and a session. */
final class SqlListener {
  private static final Logger LOG = LoggerFactory.getLogger(SqlListener.class);
  private static final int BACKLOG = 50;
  private static final int TOKEN_TIMEOUT_MILLIS = 30_000;
  private static final int MAX_STATEMENT_BYTES = 64 << 20;

  private final Engine engine;
  private final ServerSocket listener;
  private final String token = UUID.randomUUID().toString();

  SqlListener(Engine engine) throws IOException {
    this.engine = engine;
    listener = new ServerSocket(0, BACKLOG, Endpoint.address());
  }

  int port() {
    return listener.getLocalPort();
  }

  String token() {
    return token;
  }

  /** Never returns. */
  void serve() throws IOException {
    for (long count = 1; ; count++) {
      Socket socket = listener.accept();
      // Hive keeps a session's state in thread-locals, so threads are never shared or reused.
      new Thread(() -> converse(socket), "session-" + count).start();
    }
  }

  private void converse(Socket socket) {
    try (socket) {
      Wire wire = new Wire(socket);
      socket.setSoTimeout(TOKEN_TIMEOUT_MILLIS);
      String offered = wire.receiveRequest(token.length());
      if (!MessageDigest.isEqual(offered.getBytes(UTF_8), token.getBytes(UTF_8))) {
        wire.sendReply(Reply.failure("wrong token"));
        return;
      }
      socket.setSoTimeout(0);
      try (Session session = new Session(engine)) {
        wire.sendReply(Reply.of(List.of()));
        while (true) {
          wire.sendReply(answer(session, wire.receiveRequest(MAX_STATEMENT_BYTES)));
        }
      }
    } catch (EOFException e) {
      LOG.debug("The client closed its session.");
    } catch (IOException | RuntimeException e) {
      LOG.warn("A session ended abnormally.", e);
    }
  }

  private static Reply answer(Session session, String statement) {
    try {
      return Reply.of(session.execute(statement));
    } catch (Exception | LinkageError | AssertionError | StackOverflowError e) {
      LOG.warn("Failed: {}", statement, e);
      return Reply.failure(HiveErrors.oneLine(e));
    }
  }
}
