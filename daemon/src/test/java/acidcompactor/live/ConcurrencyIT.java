package acidcompactor.live;

import static acidcompactor.fake.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import acidcompactor.metastore.TableName;
import acidcompactor.sandbox.HiveSession;
import acidcompactor.service.Role;
import acidcompactor.testing.FaultyFileSystem;
import acidcompactor.testing.Folders;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hive's own statements and threads, in the middle of our work. */
class ConcurrencyIT extends LiveHive {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final CountDownLatch paused = new CountDownLatch(1);
  private final CountDownLatch resume = new CountDownLatch(1);

  @AfterEach
  void stopThreads() {
    resume.countDown();
    threads.shutdown();
  }

  private Future<Integer> compactUntilMidway() throws Exception {
    fault = FaultyFileSystem.pausing(paused, resume);
    sql("alter table " + t + " compact 'major'").succeeds();
    Future<Integer> worker = threads.submit(() -> once(Role.WORKER));
    paused.await();
    return worker;
  }

  private Future<List<String>> inAnotherSession(String... statements) {
    return threads.submit(
        () -> {
          try (HiveSession other = connect()) {
            List<String> rows = List.of();
            for (String statement : statements) {
              rows = other.execute(statement);
            }
            return rows;
          }
        });
  }

  @Test
  void f13AQueryThatStartsDuringACompactionAndLocksAfterItReadsAllItsRows() throws Exception {
    createSmallTable();
    Future<Integer> worker = compactUntilMidway();
    try (HiveSession reader = connect()) {
      reader.execute("!compile select * from t");
      resume.countDown();
      assertThat(worker.get()).isZero();
      settings.put("acid.compactor.cleaner.trust.locks", "true");
      clean();

      assertThat(reader.execute("!run")).hasSize(3);
      assertThat(states()).containsExactly("ready for cleaning");
    }
  }

  @Test
  void twoInsertsCommitWithoutWaitingForTheRewrite() throws Exception {
    createSmallTable();
    Future<Integer> worker = compactUntilMidway();

    Future<?> first = inAnotherSession("insert into t values (4,'d')");
    inAnotherSession("insert into t values (5,'e')").get(90, TimeUnit.SECONDS);
    first.get(90, TimeUnit.SECONDS);
    resume.countDown();

    assertThat(worker.get()).isZero();
    clean();
    assertThat(names("")).hasSize(3).contains("base_0000002_v");
    assertThat(select("select id from t")).containsExactly("1", "2", "3", "4", "5");
    assertThat(select("select count(*) from t")).containsExactly("5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "drop table t | create table t (id int, v string) stored as orc tblproperties"
            + " ('transactional'='true') | t | 7,8",
        "alter table t rename to u | alter table u rename to t | t | 1,2,3,7,8",
        "truncate table t | select 1 | t | 7,8",
        "insert overwrite table t values (6,'f') | select 1 | t | 6,7,8"
      })
  void f19DdlInMidCompactionLosesNothingAndStrandsNothing(
      String ddl, String next, String table, String ids) throws Exception {
    createSmallTable();
    Future<Integer> worker = compactUntilMidway();
    Future<?> statement = inAnotherSession("set hive.lock.sleep.between.retries=1s", ddl, next);
    eventually(
        "it has asked for its lock",
        () -> statement.isDone() || metastore.transactions().lockedTables().size() > 1);
    resume.countDown();
    worker.get();
    statement.get();
    hive("insert into t values (7,'g')", "insert into t values (8,'h')");

    clean();

    assertThat(select("select id from " + table)).containsExactly(ids.split(","));
    assertThat(queue()).allMatch(entry -> entry.times().ended().isPresent());
    assertCompactsToOneBase(WITH_IDS, "major");
  }

  @Test
  void aTableThatIsDroppedPastOurLockStaysDropped() throws Exception {
    createSmallTable();
    java.nio.file.Path directory = directory();
    Future<Integer> worker = compactUntilMidway();
    try (RawMetastore hms = new RawMetastore(sandbox)) {
      hms.drop(t);
    }
    resume.countDown();

    assertThat(worker.get()).isEqualTo(1);

    assertThat(directory).doesNotExist();
    assertThat(metastore.transactions().snapshot().open().isEmpty()).isTrue();
  }

  @Test
  void theLoserOfAWriteConflictLeavesNoTrace() throws Exception {
    createSmallTable();
    try (HiveSession loser = connect()) {
      loser.execute("set hive.txn.xlock.write=false");
      loser.execute("!compile update t set v = 'loser' where id = 1");
      hive("set hive.txn.xlock.write=false", "update t set v = 'winner' where id = 1");
      assertThatThrownBy(() -> loser.execute("!run")).hasMessageContaining("conflict");
    }
    long aborted = metastore.transactions().snapshot().aborted().stream().max().orElseThrow();
    int directories = names("").size();
    settings.put("hive.compactor.aborted.txn.time.threshold", "0");

    assertThat(once(Role.INITIATOR, Role.WORKER, Role.CLEANER)).isZero();

    assertThat(names(""))
        .as("cleaned without a rewrite")
        .hasSize(directories - 2)
        .noneMatch(name -> name.endsWith("_v"));
    eventually(
        "the abort is forgotten", () -> !metastore.transactions().snapshot().isAborted(aborted));
    assertThat(select("select * from t")).containsExactly("1\twinner", "2\tb", "3\tc");
  }

  @Test
  void hivesThreadsAndOursFinishEachOthersWork() throws IOException {
    createSmallTable();
    hive("delete from t where id = 2");
    List<String> before = rowsWithIds();

    hive("alter table t compact 'minor'", "!worker");
    clean();
    assertThat(names("")).hasSize(2);
    hive("!abort insert into t values (9,'x')");
    compact("major");
    hive("!cleaner");

    assertThat(states()).containsExactly("succeeded", "succeeded");
    assertThat(names("")).hasSize(1);
    assertThat(rowsWithIds()).isEqualTo(before);
  }

  @Test
  void f18TwinDeltasAreReadOnceAndOneGoes() throws IOException {
    createSmallTable();
    compact("minor");
    clean();
    String delta = Folders.names(directory()).get(0);
    long earlier = queue().get(0).txn().orElseThrow() - 1;
    Folders.copy(
        directory().resolve(delta),
        directory().resolve(delta.replaceAll("\\d+$", "%07d".formatted(earlier))));
    assertThat(select("select id from t")).hasSize(6);

    compact("major");
    clean();

    assertThat(select("select id from t")).containsExactly("1", "2", "3");
  }

  @Test
  void f14ALongTransactionIsNamedAndItsLocksCanBeTrusted() throws Exception {
    createSmallTable();
    hive("create table other (id int)" + ACID);
    try (RawMetastore hms = new RawMetastore(sandbox)) {
      long txn = hms.beginWrite(new TableName(database, "other"));
      compact("major");

      clean();
      assertThat(sql("show compactions").succeeds().out())
          .containsPattern("Transaction " + txn + " of ingest on edge-host, open for \\d+ s");

      settings.put("acid.compactor.cleaner.trust.locks", "true");
      clean();
      assertThat(states()).containsExactly("succeeded");
    }
  }
}
