package acidcompactor.live;

import static acidcompactor.fake.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Site files that mean the tables of another catalog than the metastore's default. */
class CatalogsIT extends LiveHive {
  private static final String KEY = "metastore.catalog.default";
  private static final String OTHER = "--set=" + KEY + "=spark";

  private void assertUntouched(List<String> directories) throws IOException {
    assertThat(states()).containsExactly("initiated");
    assertThat(names("")).isEqualTo(directories);
  }

  private List<String> requestInTheDefaultCatalog() throws IOException {
    createSmallTable();
    hive("alter table t compact 'major'");
    return names("");
  }

  @Test
  void noCommandStarts() throws Exception {
    List<String> directories = requestInTheDefaultCatalog();

    cli("compact", t, "--type", "minor", OTHER).fails(2, KEY, "'spark'", "'hive'");
    try (Launched daemon =
        Launched.daemon(Map.of(), settings, OTHER, "--conf", sandbox.confDirectory())) {
      assertThat(daemon.process().waitFor(1, TimeUnit.MINUTES)).as(daemon.log()).isTrue();
      assertThat(daemon.process().exitValue()).isEqualTo(2);
      assertThat(daemon.log()).contains(KEY);
    }

    assertUntouched(directories);
  }

  @Test
  void aDaemonThatStartedDuringAnOutageNeverGetsReady() throws Exception {
    List<String> directories = requestInTheDefaultCatalog();

    try (Relay relay = new Relay(sandbox.metastoreUri());
        Launched daemon =
            Launched.daemon(
                Map.of(),
                settings,
                OTHER,
                "--conf",
                sandbox.confDirectory(),
                "--metastore",
                relay.uri())) {
      eventually("it complains", () -> daemon.log().contains("Cannot reach the metastore"));
      relay.setUp(true);
      eventually(
          "its worker has met the metastore",
          () -> daemon.log().matches("(?s).*(worker will try again. " + KEY + "|Published).*"));

      assertThat(Http.get(daemon.port(), "/readyz"))
          .matches(reply -> reply.status() == 503 && reply.body().contains(KEY));
    }

    assertUntouched(directories);
  }

  @Test
  void theMetastoresOwnDefaultMayBeNamed() throws IOException {
    createSmallTable();
    hive("alter table t compact 'major'");

    cli("run", "--once", "--set=" + KEY + "=HIVE").succeeds();

    assertThat(states()).containsExactly("succeeded");
  }
}
