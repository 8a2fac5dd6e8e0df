package acidcompactor.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.fake.Patience;
import com.google.gson.JsonParser;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What systemd, a log collector and a guarded API see of the daemon. */
class ServiceIT extends LiveHive {
  private static final String TOKEN = "s3cr3t-t0ken";

  @TempDir Path folder;

  public interface Libc extends Library {
    int socket(int domain, int type, int protocol);

    int bind(int socket, byte[] address, int length);

    int recv(int socket, byte[] buffer, NativeLong length, int flags);

    int close(int socket);
  }

  /** A real datagram socket, as systemd makes one. */
  private static final class NotifySocket implements AutoCloseable {
    private final Libc libc = Native.load("c", Libc.class);
    private final int socket = libc.socket(1, 2, 0);
    private final List<String> heard = new ArrayList<>();

    NotifySocket(Path path) {
      byte[] name = path.toString().getBytes(UTF_8);
      byte[] address =
          ByteBuffer.allocate(110)
              .order(ByteOrder.nativeOrder())
              .putShort((short) 1)
              .put(name)
              .array();
      assertThat(libc.bind(socket, address, address.length)).isZero();
    }

    List<String> heard() {
      byte[] buffer = new byte[4096];
      for (int size;
          (size = libc.recv(socket, buffer, new NativeLong(buffer.length), 0x40)) > 0; ) {
        heard.add(new String(buffer, 0, size, UTF_8));
      }
      return heard;
    }

    @Override
    public void close() {
      libc.close(socket);
    }
  }

  private void writeSite(String workers) throws IOException {
    String property = "<property><name>%s</name><value>%s</value></property>";
    Files.writeString(
        folder.resolve("acid-compactor-site.xml"),
        "<configuration>"
            + property.formatted("hive.compactor.worker.threads", workers)
            + property.formatted("acid.compactor.http.token", TOKEN)
            + "</configuration>");
  }

  @Test
  void notifiesReloadsLogsJsonAndKeepsItsToken() throws Exception {
    createSmallTable();
    writeSite("1");
    settings.put("acid.compactor.log.format", "json");
    String bearer = "Authorization: Bearer " + TOKEN;
    Map<String, String> environment =
        Map.of("NOTIFY_SOCKET", folder.resolve("notify").toString(), "WATCHDOG_USEC", "6000000");
    try (NotifySocket systemd = new NotifySocket(folder.resolve("notify"));
        Launched daemon =
            Launched.daemon(
                environment, settings, "--conf", sandbox.confDirectory(), "--conf", folder)) {
      Patience.eventually(
          "the watchdog is fed", () -> Collections.frequency(systemd.heard(), "WATCHDOG=1") >= 2);
      assertThat(systemd.heard()).startsWith("READY=1");
      int port = daemon.port();
      for (String path : List.of("/metrics", "/api/v1/status")) {
        assertThat(Http.get(port, path).status()).isEqualTo(401);
        assertThat(Http.get(port, path, bearer + "x").status()).isEqualTo(401);
        assertThat(Http.get(port, path, bearer))
            .matches(reply -> reply.status() == 200 && !reply.body().contains(TOKEN));
      }
      assertThat(Http.get(port, "/api/v1/queue?limit=-1", bearer).status()).isEqualTo(400);
      assertThat(Http.get(port, "/api/v1/explain?table=no.such", bearer).status()).isEqualTo(404);

      writeSite("many");
      Launched.program("", "bash", "-c", "kill -HUP " + daemon.process().pid());
      Patience.eventually("it refuses", () -> daemon.log().contains("Keeping the old settings"));
      writeSite("3");
      Launched.program("", "bash", "-c", "kill -HUP " + daemon.process().pid());
      Patience.eventually(
          "it has reloaded",
          () -> Http.get(port, "/api/v1/status", bearer).json().get("workers").getAsInt() == 3);
      cli("compact", t, "--type", "major").succeeds();
      Patience.eventually(
          "it is cleaned",
          () -> !systemd.heard().isEmpty() && states().equals(List.of("succeeded")));
      daemon.process().destroy();

      List<String> audit =
          daemon
              .succeeds()
              .lines()
              .filter(line -> !line.startsWith("Building"))
              .map(line -> JsonParser.parseString(line).getAsJsonObject())
              .filter(line -> line.get("loggerName").getAsString().equals("acidcompactor.audit"))
              .map(
                  line ->
                      line.getAsJsonObject("mdc").get("table").getAsString()
                          + " "
                          + line.get("formattedMessage").getAsString())
              .toList();
      assertThat(audit)
          .anyMatch(line -> line.matches(t + " Published .*/base_.*"))
          .filteredOn(line -> line.matches(t + " Deleted .*/delta_.*"))
          .hasSize(2);
      assertThat(systemd.heard()).contains("STOPPING=1");
      assertThat(daemon.log()).doesNotContain(TOKEN);
    }
  }
}
