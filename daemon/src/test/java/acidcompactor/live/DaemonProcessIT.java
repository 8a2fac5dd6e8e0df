package acidcompactor.live;

import static acidcompactor.fake.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.RequestType;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.testing.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DaemonProcessIT extends LiveHive {
  private String outcomeOf(String table) throws Exception {
    TableName name = new TableName(database, table);
    Request request = new Request(Target.of(name), RequestType.MAJOR, Optional.empty(), Map.of());
    long id = metastore.queue().submit(request, "test").orElseThrow();
    eventually(
        "it has ended", () -> metastore.queue().find(id).orElseThrow().times().ended().isPresent());
    QueueEntry entry = metastore.queue().find(id).orElseThrow();
    return entry.state() + ": " + entry.message().orElse("");
  }

  @Test
  void outlivesBadDaysReportsItsWorkAndStopsOnSigterm() throws Exception {
    createSmallTable();
    hive("create external table plain (id int) stored as orc");
    Path file = directory().resolve("delta_0000002_0000002_0000/bucket_00000_0");
    byte[] sound = Files.readAllBytes(file);
    Files.writeString(file, "damaged");
    Map<String, Integer> files = Folders.fingerprint(directory());
    settings.put("hive.compactor.worker.max.sleep.time", "500ms");
    settings.put("acid.compactor.lease.timeout", "12s");

    try (Relay relay = new Relay(sandbox.metastoreUri());
        Launched daemon =
            Launched.daemon(
                Map.of(),
                settings,
                "--conf",
                sandbox.confDirectory(),
                "--metastore",
                relay.uri())) {
      eventually("it complains", () -> daemon.log().contains("Cannot reach the metastore"));
      assertThat(Http.get(daemon.port(), "/healthz").status()).isEqualTo(200);
      assertThat(Http.get(daemon.port(), "/readyz"))
          .matches(
              reply ->
                  reply.status() == 503 && reply.body().contains("Cannot reach the metastore"));
      relay.setUp(true);
      eventually("it is ready", () -> Http.get(daemon.port(), "/readyz").status() == 200);

      assertThat(outcomeOf("absent")).startsWith("refused: There is no table");
      assertThat(outcomeOf("plain")).startsWith("refused").contains("not transactional");
      assertThat(outcomeOf("t")).startsWith("failed").contains(file.toString());
      assertThat(Folders.fingerprint(directory())).isEqualTo(files);

      Files.write(file, sound);
      relay.setUp(true);
      assertThat(outcomeOf("t")).startsWith("succeeded");

      assertThat(daemon.log())
          .containsPattern("\\[table=" + t + ", compaction=\\d+] Published")
          .doesNotContain("\tat ");
      assertThat(Http.get(daemon.port(), "/metrics").body())
          .contains(
              "acid_compactor_compactions_total{outcome=\"compacted\",type=\"major\"} 1.0",
              "acid_compactor_compactions_total{outcome=\"refused\",type=\"major\"} 2.0",
              "acid_compactor_rows_total{direction=\"out\"} 3.0");

      daemon.process().destroy();
      assertThat(daemon.succeeds()).contains("Stopped.");
    }
  }
}
