package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.admin.AdminServer;
import acidcompactor.admin.Scrape;
import acidcompactor.fake.FakeMetastore;
import acidcompactor.fake.Patience;
import acidcompactor.metastore.Ending;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.RequestType;
import acidcompactor.metastore.Target;
import acidcompactor.model.TxnId;
import acidcompactor.service.daemon.Daemon;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The dashboard in headless Chromium. Screenshots are left in {@code target/screenshots}. */
class DashboardIT extends LiveHive {
  private static final String HOSTILE = "<script>alert(1)</script>";

  @TempDir Path profile;

  /** Returns the page as its scripts have left it. */
  private String open(int port, String fragment, String name, int width) throws Exception {
    Path picture = Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png");
    List<Object> command =
        new ArrayList<>(
            List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--hide-scrollbars",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + profile,
                "--virtual-time-budget=2000",
                "--window-size=" + width + ",1100",
                "--screenshot=" + picture.toAbsolutePath(),
                "--dump-dom",
                "http://127.0.0.1:" + port + "/" + fragment));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    return Launched.program("", command.toArray());
  }

  @Test
  void showsAnIdleAndThenABusyDaemonAndUsersTextStaysText() throws Exception {
    settings.put("acid.compactor.lease.timeout", "6s");
    try (Launched daemon = Launched.daemon(Map.of(), settings, "--conf", sandbox.confDirectory());
        RawMetastore client = new RawMetastore(sandbox)) {
      int port = daemon.port();
      Patience.eventually("it is ready", () -> Http.get(port, "/readyz").status() == 200);
      assertThat(open(port, "", "empty-wide", 1280)).contains("Nothing is queued.");
      assertThat(open(port, "", "empty-narrow", 500)).contains("No partition is suspended.");
      assertThat(Http.get(port, "/api/v1/queue", "Host: elsewhere.example").status())
          .isEqualTo(403);

      String insert = "insert into t values (1,'" + HOSTILE + "'), (2,'mon'), (3,'tue')";
      hive("create table t (id int) partitioned by (day string)" + ACID, insert, insert);
      TxnId txn = client.beginWrite(t);
      cli("compact", t, "--type", "major", "--wait").succeeds();
      Request pooled =
          new Request(
              new Target(t, Optional.of("day=" + HOSTILE)),
              RequestType.MINOR,
              Optional.of("big"),
              Map.of());
      for (int failures = 0; failures < 2; failures++) {
        metastore.queue().submit(pooled, "test");
        metastore
            .queue()
            .end(
                metastore.queue().claim("test", pooled.pool()).orElseThrow(),
                Ending.FAILED,
                "Cannot read <img src=x> " + HOSTILE);
      }
      Patience.eventually(
          "it shows",
          () -> Http.get(port, "/api/v1/suspended").json().get("total").getAsInt() == 1);

      assertThat(open(port, "", "busy-wide", 1280))
          .contains(
              "ready for cleaning",
              "ingest on edge-host",
              "ABORT TRANSACTIONS " + txn,
              "Compactions: 3",
              "day=&lt;script&gt;",
              "Cannot read &lt;img src=x&gt; &lt;script&gt;")
          .doesNotContain(HOSTILE, "<img");
      assertThat(open(port, "", "busy-narrow", 500)).contains("ready for cleaning");
      assertThat(open(port, "#table=" + t, "table", 1280))
          .contains("Write 3 is open", "The cleaner will delete 2", "Cleaning waits for")
          .doesNotContain(HOSTILE);
    }
  }

  @Test
  void pagesThroughTenThousandEntries() throws Exception {
    FakeMetastore crowded = new FakeMetastore(Clock.systemUTC());
    for (int i = 0; i < 10_000; i++) {
      crowded
          .queue()
          .submit(
              new Request(
                  new Target(t, Optional.of("p=" + i)),
                  RequestType.MINOR,
                  Optional.empty(),
                  Map.of()),
              "test");
    }
    settings.put("acid.compactor.watch.only", "true");
    try (Daemon daemon = new Daemon(services(crowded), Set.of());
        AdminServer admin = new AdminServer(services(crowded), daemon, new Scrape())) {
      daemon.start();

      assertThat(open(admin.port(), "", "crowded", 1280))
          .contains("1–25 of 10,000", "p=24<")
          .doesNotContain("p=25<");
      assertThat(
              Http.get(admin.port(), "/api/v1/queue?search=p%3D999&offset=10")
                  .json()
                  .getAsJsonArray("compactions"))
          .singleElement()
          .asString()
          .contains("p=9999");
    }
  }
}
