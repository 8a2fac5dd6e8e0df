package acidcompactor.service;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.fake.FakeTransactions;
import acidcompactor.fake.Intercepted;
import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.Ending;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.TxnId;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Queries that start after a compaction's commit, and so may list what its cleaning deletes. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LaterQueriesTest extends FakeSite {
  private static final String GRACE = "acid.compactor.cleaner.query.grace";

  private final FakeTransactions transactions = metastore.transactions();
  private final List<Integer> looksBeforeEachDelete = new ArrayList<>();
  private TableName table;
  private int looks;
  private Loop.Step atEachLook = () -> {};
  private Loop.Step atEachDelete = () -> {};

  @BeforeEach
  void compact() throws IOException {
    table = requested("t", Map.of());
    once(Role.WORKER);
    fault =
        (operation, path) -> {
          looksBeforeEachDelete.add(looks);
          looks = 0;
          atEachDelete.run();
        };
    seen =
        new Intercepted(
            metastore,
            (method, call) -> {
              Object reply = call.call();
              if (method.equals("locks")) {
                looks++;
                atEachLook.run();
              }
              return reply;
            });
  }

  private TxnId query(TableName read) {
    TxnId txn = transactions.open("reader");
    transactions.share(txn, read);
    return txn;
  }

  private void clean() throws IOException {
    assertThat(once(Role.CLEANER)).isZero();
    assertThat(names("t")).singleElement().asString().startsWith("base_");
  }

  @Test
  void eachDeleteWaitsUntilTheQueriesBeforeItHaveEnded() throws IOException {
    settings.put(GRACE, "1h");
    AtomicReference<TxnId> running = new AtomicReference<>(transactions.open("compiling"));
    atEachDelete = () -> running.set(query(table));
    atEachLook =
        () -> {
          if (looks == 3) {
            transactions.commit(running.get());
          }
        };

    clean();

    assertThat(looksBeforeEachDelete).containsExactly(3, 3);
  }

  @Test
  void otherTablesAndOurOwnWorkersAreNotWaitedFor() throws IOException {
    settings.put(GRACE, "1h");
    query(new TableName("db", "other"));
    transactions.lockForCompaction(
        transactions.openCompaction(""), Target.of(table), services().identity().agent("worker"));

    clean();

    assertThat(looksBeforeEachDelete).containsExactly(1, 1);
  }

  @Test
  void aLongQueryIsWaitedForOnlyOnceAndLaterOnesStillAre() throws IOException {
    settings.put(GRACE, "100ms");
    query(table);
    atEachDelete = () -> query(new TableName("db", "other"));

    clean();

    assertThat(looksBeforeEachDelete.get(0)).isPositive();
    assertThat(looksBeforeEachDelete.get(1)).isOne();
  }

  @ParameterizedTest
  @CsvSource({"0, false", "2, true"})
  void aWarehouseThatIsNeverQuietIsWaitedForOnlyNowAndThen(int secondsPerDelete, boolean again)
      throws IOException {
    settings.put(GRACE, "100ms");
    query(table);
    atEachLook = () -> query(table);
    atEachDelete = () -> clock.advance(Duration.ofSeconds(secondsPerDelete));

    clean();

    assertThat(looksBeforeEachDelete.get(1) > 0).isEqualTo(again);
  }

  @Test
  void aTableThatIsDroppedDuringTheWaitIsLeftAlone() throws IOException {
    settings.put(GRACE, "1h");
    TxnId txn = query(table);
    atEachLook =
        () -> {
          metastore
              .queue()
              .end(
                  CompactionQueue.Claim.of(metastore.queue().all().get(0)),
                  Ending.REFUSED,
                  "Dropped.");
          transactions.commit(txn);
        };

    assertThat(once(Role.CLEANER)).isZero();

    assertThat(names("t")).hasSize(3);
  }
}
