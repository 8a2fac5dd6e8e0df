package acidcompactor.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** The answer to a GET on loopback. */
record Http(int status, String body) {
  static Http get(int port, String path, String... headers) throws IOException {
    // By hand, because the JDK's clients will not send another Host.
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      List<String> lines = new ArrayList<>(List.of("GET " + path + " HTTP/1.0"));
      lines.addAll(List.of(headers));
      lines.add("Host: 127.0.0.1\r\n\r\n");
      socket.getOutputStream().write(String.join("\r\n", lines).getBytes(UTF_8));
      String reply = new String(socket.getInputStream().readAllBytes(), UTF_8);
      return new Http(
          Integer.parseInt(reply.substring(9, 12)), reply.substring(reply.indexOf("\r\n\r\n") + 4));
    }
  }

  JsonObject json() {
    assertThat(status).as(body).isEqualTo(200);
    return JsonParser.parseString(body).getAsJsonObject();
  }
}
