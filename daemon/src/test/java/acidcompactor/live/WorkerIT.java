package acidcompactor.live;

import static acidcompactor.fake.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.metastore.Transaction;
import acidcompactor.model.TxnId;
import acidcompactor.service.Role;
import acidcompactor.service.daemon.Daemon;
import acidcompactor.testing.FaultyFileSystem;
import acidcompactor.testing.Folders;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorkerIT extends LiveHive {
  private final CountDownLatch paused = new CountDownLatch(1);
  private final CountDownLatch resume = new CountDownLatch(1);

  @BeforeEach
  void requestACompactionThatPauses() throws IOException {
    createSmallTable();
    sql("alter table " + t + " compact 'major'").succeeds();
    fault = FaultyFileSystem.pausing(paused, resume);
  }

  private Transaction compactionTxn() throws IOException {
    TxnId id = queue().get(0).txn().orElseThrow();
    return metastore.transactions().list().stream()
        .filter(txn -> txn.id().equals(id))
        .findAny()
        .orElseThrow();
  }

  @Test
  void heartbeatsItsTransactionAndCannotPublishWithoutIt() throws Exception {
    settings.put("hive.txn.timeout", "2s");
    try (Daemon daemon = new Daemon(services(), Set.of(Role.WORKER))) {
      daemon.start();
      paused.await();
      Transaction txn = compactionTxn();
      eventually("a heartbeat", () -> compactionTxn().lastHeartbeat().isAfter(txn.lastHeartbeat()));

      metastore.transactions().abort(txn.id());
      resume.countDown();

      eventually(
          "a second attempt", () -> states().equals(List.of("failed", "ready for cleaning")));
      assertThat(Folders.names(directory()))
          .noneMatch(name -> name.endsWith("_v%07d".formatted(txn.id().value())));
    }
  }

  @Test
  void handsBackWhatItCannotFinishBeforeStopping() throws Exception {
    settings.put("acid.compactor.shutdown.timeout", "0");
    try (Daemon daemon = new Daemon(services(), Set.of(Role.WORKER))) {
      daemon.start();
      paused.await();
      CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(resume::countDown);
    }

    assertThat(states()).containsExactly("failed", "initiated");
    assertThat(queue().get(0).message().orElseThrow()).startsWith("Handed back");
    assertThat(names(""))
        .containsExactly("delta_0000001_0000001_0000", "delta_0000002_0000002_0000");
    assertThat(metastore.transactions().snapshot().open().isEmpty()).isTrue();
  }
}
