package acidcompactor.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import acidcompactor.fake.Intercepted;
import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.Ending;
import acidcompactor.metastore.Identity;
import acidcompactor.model.TxnId;
import acidcompactor.model.WriteId;
import acidcompactor.service.daemon.Roles;
import acidcompactor.service.worker.Recovery;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What daemons do about each other's silence. */
class TakeOverTest extends FakeSite {
  @Test
  void oneDaemonLeadsUntilItFallsSilentOrResigns() throws IOException {
    Leadership first = new Roles(services()).leadership(Role.CLEANER);
    Leadership second = new Roles(services()).leadership(Role.CLEANER);
    for (int i = 0; i < 5; i++) {
      assertThat(List.of(first.confirm(), second.confirm())).containsExactly(true, false);
      clock.advance(Duration.ofSeconds(40));
    }
    assertThat(second.confirm()).isFalse();

    clock.advance(Duration.ofSeconds(20));
    assertThat(List.of(second.confirm(), first.confirm())).containsExactly(true, false);

    second.resign();
    assertThat(List.of(second.confirm(), first.confirm())).containsExactly(false, true);
  }

  @Test
  void f17ASlowWorkerIsLeftAloneAndASilentOneIsReplaced() throws IOException {
    requested("t", Map.of());
    CompactionQueue.Claim claim =
        metastore.queue().claim("elsewhere", Optional.empty()).orElseThrow();
    TxnId txn = metastore.transactions().openCompaction("elsewhere");
    metastore.queue().recordStart(claim, txn, new WriteId(2));
    Recovery recovery = new Roles(services()).recovery();
    for (int i = 0; i < 100; i++) {
      clock.advance(Duration.ofSeconds(50));
      metastore.transactions().heartbeat(txn, Optional.empty());
      recovery.pass();
    }
    assertThat(states()).containsExactly("working");

    clock.advance(Duration.ofSeconds(60));
    recovery.pass();

    assertThat(states()).containsExactly("failed", "initiated");
    assertThat(metastore.transactions().snapshot().isAborted(txn)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"false, no progress", "true, aborted or timed out"})
  @Timeout(60)
  void f17AWorkerThatHangsGivesItsRequestUp(boolean aborted, String why) throws IOException {
    requested("t", Map.of());
    settings.putAll(
        Map.of("acid.compactor.stall.timeout", "1s", "acid.compactor.lease.timeout", "1s"));
    AtomicBoolean hung = new AtomicBoolean();
    fault =
        (operation, path) -> {
          if (!hung.getAndSet(true)) {
            if (aborted) {
              metastore.transactions().timeOutCompactions();
            }
            assertThatThrownBy(() -> new CountDownLatch(1).await())
                .isInstanceOf(InterruptedException.class);
            throw new InterruptedIOException();
          }
        };

    once(Role.WORKER);

    assertThat(states()).containsExactly("failed", "ready for cleaning");
    assertThat(metastore.queue().all().get(0).message().orElseThrow()).contains(why);
  }

  @Test
  void aTransactionThatOutlivesItsFailedEntryIsAborted() throws IOException {
    requested("t", Map.of());
    CompactionQueue.Claim claim =
        metastore.queue().claim("elsewhere", Optional.empty()).orElseThrow();
    TxnId txn = metastore.transactions().openCompaction("elsewhere");
    metastore.queue().recordStart(claim, txn, new WriteId(2));
    metastore.queue().end(claim, Ending.FAILED, "and then it was killed");
    Recovery recovery = new Roles(services()).recovery();
    recovery.pass();

    clock.advance(Duration.ofSeconds(60));
    recovery.pass();

    assertThat(metastore.transactions().snapshot().isOpen(txn)).isFalse();
  }

  @Test
  void aRequestThatIsAlwaysInterruptedFailsInTheEnd() throws IOException {
    requested("t", Map.of());
    seen =
        new Intercepted(
            metastore,
            (method, call) -> {
              if (method.equals("lockForCompaction")) {
                throw Intercepted.outage();
              }
              return call.call();
            });

    assertThat(once(Role.WORKER)).isEqualTo(1);

    assertThat(states()).containsExactly("failed", "failed", "failed", "failed");
    assertThat(metastore.transactions().list()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"No space left on device", "Permission denied"})
  void aBadDiskFailsTheRequestWithItsReasonAndLeavesNothing(String problem) throws IOException {
    requested("t", Map.of());
    fault =
        (operation, path) -> {
          if (operation.equals("sync") && path.getName().startsWith("bucket_")) {
            throw new IOException(problem);
          }
        };

    assertThat(once(Role.WORKER)).isEqualTo(1);

    assertThat(metastore.queue().all().get(0).message().orElseThrow()).contains("db.t", problem);
    assertThat(names("t")).containsExactly("delta_1_1_0", "delta_2_2_0");
    assertThat(metastore.transactions().list()).isEmpty();
  }

  @Test
  void onlyAProcessBesideUsIsKnownToBeDead() {
    Identity us = new Identity("hive", "host", "1.abc", "test");
    String gone = "4999999";

    assertThat(us.knowsToBeDead(new Identity("hive", "host", gone + ".abc", "").agent("worker-1")))
        .isTrue();
    assertThat(us.knowsToBeDead(new Identity("hive", "host", gone + ".def", "").agent("worker-1")))
        .isFalse();
    assertThat(
            us.knowsToBeDead(
                new Identity("hive", "host", ProcessHandle.current().pid() + ".abc", "")
                    .agent("w")))
        .isFalse();
  }
}
