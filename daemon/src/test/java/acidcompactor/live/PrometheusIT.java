package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.fake.Patience;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Judged by promtool. */
class PrometheusIT extends LiveHive {
  private static final Path RULES = ROOT.resolve("conf/alerts.yml");

  private static List<String> all(String regex, String text) {
    return Pattern.compile(regex)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .distinct()
        .toList();
  }

  @Test
  void theLiveMetricsPassAndHoldEveryNameInTheAlertsAndTheManual() throws Exception {
    createSmallTable();
    settings.put("hive.compactor.delta.num.threshold", "1");
    try (Launched daemon = Launched.daemon(Map.of(), settings, "--conf", sandbox.confDirectory())) {
      Patience.eventually("it is cleaned", () -> states().equals(List.of("succeeded")));
      String metrics = Http.get(daemon.port(), "/metrics").body();

      Launched.program(metrics, "promtool", "check", "metrics");
      assertThat(metrics)
          .contains(all("(acid_compactor_\\w+)", Files.readString(RULES)))
          .doesNotContain(database);
      assertThat(Files.readString(ROOT.resolve("docs/monitoring.md")))
          .contains(all("# TYPE acid_compactor_(\\w+?)(?:(?<=seconds)_max)? ", metrics));
    }
  }

  @Test
  void everyAlertFires() throws Exception {
    Path tests = ROOT.resolve("daemon/src/test/resources/alerts-test.yml");

    Launched.program("", "promtool", "test", "rules", tests);

    assertThat(all("alertname: (\\w+)", Files.readString(tests)))
        .isEqualTo(all("alert: (\\w+)", Files.readString(RULES)));
  }
}
