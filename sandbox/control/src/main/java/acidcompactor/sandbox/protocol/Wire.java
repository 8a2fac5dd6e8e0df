package acidcompactor.sandbox.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One SQL connection. The client sends the token and then statements; each gets one {@link Reply}.
 */
public final class Wire {
  /** The rows of a statement, or the reason why it failed. */
  public record Reply(List<String> rows, Optional<String> error) {
    public static Reply of(List<String> rows) {
      return new Reply(rows, Optional.empty());
    }

    public static Reply failure(String message) {
      return new Reply(List.of(), Optional.of(message));
    }
  }

  private static final int FAILED = -1;

  private final DataInputStream in;
  private final DataOutputStream out;

  public Wire(Socket socket) throws IOException {
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
  }

  public void sendRequest(String text) throws IOException {
    write(text);
    out.flush();
  }

  public String receiveRequest(int maxBytes) throws IOException {
    return read(maxBytes);
  }

  public void sendReply(Reply reply) throws IOException {
    if (reply.error().isPresent()) {
      out.writeInt(FAILED);
      write(reply.error().get());
    } else {
      out.writeInt(reply.rows().size());
      for (String row : reply.rows()) {
        write(row);
      }
    }
    out.flush();
  }

  public Reply receiveReply() throws IOException {
    int count = in.readInt();
    if (count == FAILED) {
      return Reply.failure(read(Integer.MAX_VALUE));
    }
    List<String> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      rows.add(read(Integer.MAX_VALUE));
    }
    return Reply.of(List.copyOf(rows));
  }

  private void write(String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private String read(int maxBytes) throws IOException {
    int length = in.readInt();
    if (length < 0 || length > maxBytes) {
      throw new IOException("The peer does not speak the sandbox's protocol.");
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return new String(bytes, UTF_8);
  }
}
