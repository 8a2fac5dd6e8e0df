package acidcompactor.service;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.fake.Patience;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.TableName;
import acidcompactor.service.daemon.Daemon;
import acidcompactor.service.daemon.Roles;
import acidcompactor.service.initiator.Initiator;
import acidcompactor.service.operator.Explainer;
import acidcompactor.testing.Folders;
import acidcompactor.testing.OrcFiles;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Patterns, windows, pools and modes. */
class ControlTest extends FakeSite {
  /** A table of two deltas that the initiator finds due. */
  private TableName due(String name, Map<String, String> properties) throws IOException {
    settings.put("hive.compactor.delta.num.threshold", "1");
    TableName table = requested(name, properties);
    metastore.queue().withdraw(metastore.queue().of(table).get(0).id());
    return table;
  }

  private List<String> waiting() throws IOException {
    return metastore.queue().inState(QueueEntry.State.INITIATED).stream()
        .map(entry -> entry.target() + " " + entry.request().type())
        .toList();
  }

  @Test
  void theInitiatorLooksOnlyAtIncludedTables() throws IOException {
    for (String name : List.of("web_1", "web_tmp", "other")) {
      due(name, Map.of());
    }
    settings.put("acid.compactor.include", "elsewhere, DB.web_*");
    settings.put("acid.compactor.exclude", "*.*_tmp");

    once(Role.INITIATOR);

    assertThat(waiting()).containsExactly("db.web_1 major");
    assertThat(
            Explainer.explain(services(), new TableName("db", "other"), Map.of(), 1)
                .partitions()
                .get(0)
                .verdict())
        .contains("not queued", "acid.compactor.include");
  }

  @Test
  void outsideItsWindowAMajorCompactionWaitsAndAMinorOneStandsIn() throws IOException {
    TableName table = due("t", Map.of());
    int later = clock.instant().plus(Duration.ofHours(2)).atZone(ZoneId.of("Asia/Tokyo")).getHour();
    settings.put("acid.compactor.major.window", "* * " + later + " * * ?");
    settings.put("acid.compactor.major.window.zone", "Asia/Tokyo");
    Initiator initiator = new Roles(services()).initiator();

    initiator.pass();
    assertThat(waiting()).containsExactly("db.t minor");
    metastore.queue().withdraw(metastore.queue().of(table).get(1).id());
    clock.advance(Duration.ofHours(2));
    initiator.pass();

    assertThat(waiting()).containsExactly("db.t major");
  }

  @Test
  void aMajorCompactionThatWaitedIsQueuedOnceItsWindowOpens() throws IOException {
    TableName table = requested("t", Map.of());
    once(Role.WORKER);
    once(Role.CLEANER);
    new OrcFiles(9).writeEvents(root.resolve("t/delta_3_3_0/bucket_00000"), OrcFiles.inserts(3, 2));
    metastore.transactions().commit(metastore.transactions().beginWrite(table));
    settings.put(
        "acid.compactor.major.window",
        "* * "
            + clock.instant().plus(Duration.ofHours(1)).atZone(ZoneOffset.UTC).getHour()
            + " * * ?");
    Initiator initiator = new Roles(services()).initiator();

    initiator.pass();
    assertThat(waiting()).isEmpty();
    clock.advance(Duration.ofHours(1));
    initiator.pass();

    assertThat(waiting()).containsExactly("db.t major");
  }

  @Test
  void aPoolIsServedOnlyByItsWorkers() throws IOException {
    due("t", Map.of("hive.compactor.worker.pool", "big"));
    once(Role.INITIATOR);

    once(Role.WORKER);
    assertThat(waiting()).hasSize(1);
    settings.put("hive.compactor.worker.big.threads", "1");
    once(Role.WORKER);

    assertThat(states()).endsWith("ready for cleaning");
  }

  @Test
  void aTrialServesItsPoolAndTouchesNothingElse() throws IOException {
    due("pooled", Map.of("hive.compactor.worker.pool", "trial"));
    once(Role.INITIATOR);
    requested("plain", Map.of());
    due("due", Map.of());
    settings.put("acid.compactor.trial.pool", "trial");

    try (Daemon daemon = new Daemon(services(), EnumSet.allOf(Role.class))) {
      daemon.runOnce();
    }

    assertThat(waiting()).containsExactly("db.plain major");
    assertThat(names("pooled")).hasSize(3);
    assertThat(Mode.TRIAL.caveat(services().config()).orElseThrow()).contains("Hive's cleaner");
  }

  @Test
  void watchingChangesNothingButReportsTheBacklog() throws Exception {
    due("due", Map.of());
    requested("waiting", Map.of());
    settings.put("acid.compactor.watch.only", "true");
    List<QueueEntry> queue = metastore.queue().all();
    Map<String, Integer> files = Folders.fingerprint(root);

    try (Daemon daemon = new Daemon(services(), EnumSet.allOf(Role.class))) {
      daemon.start();
      Patience.eventually("it has seen both", () -> daemon.backlog().worst(9).size() == 2);
      assertThat(metastore.transactions().locks()).isEmpty();
      assertThat(daemon.workerCount()).isZero();
    }

    assertThat(metastore.queue().all()).isEqualTo(queue);
    assertThat(Folders.fingerprint(root)).isEqualTo(files);
  }

  @Test
  void aReloadChangesThresholdsAndWorkers() throws Exception {
    due("t", Map.of());
    settings.put("hive.compactor.delta.num.threshold", "5");
    try (Daemon daemon = new Daemon(services(), Set.of(Role.INITIATOR))) {
      daemon.runOnce();
      assertThat(waiting()).isEmpty();
      settings.put("hive.compactor.delta.num.threshold", "1");
      daemon.reload(services().config());
      daemon.runOnce();
      assertThat(waiting()).containsExactly("db.t major");
    }

    try (Daemon daemon = new Daemon(services(), Set.of(Role.WORKER))) {
      daemon.start();
      for (int workers : new int[] {3, 1, 0}) {
        settings.put("hive.compactor.worker.threads", "" + workers);
        daemon.reload(services().config());
        assertThat(daemon.workerCount()).isEqualTo(workers);
        assertThat(daemon.livenessProblems()).isEmpty();
      }
    }
  }
}
