package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import acidcompactor.cli.Cli;
import acidcompactor.metastore.TableName;
import acidcompactor.model.CompactionType;
import acidcompactor.model.TxnId;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteIds;
import acidcompactor.run.OfflineDirectory;
import acidcompactor.run.TableFormat;
import acidcompactor.sandbox.HiveSession;
import acidcompactor.service.Role;
import acidcompactor.storage.Location;
import acidcompactor.testing.FaultyFileSystem;
import acidcompactor.testing.Folders;
import acidcompactor.testing.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that contradict the metastore or their own names stop all work on their partition. */
class OnlyCopyIT extends LiveHive {
  @TempDir Path aside;

  @BeforeEach
  void retryAtOnce() {
    settings.put("hive.compactor.cleaner.retry.retention.time", "0");
  }

  private Path only(String prefix) throws IOException {
    return directory()
        .resolve(
            Folders.names(directory()).stream()
                .filter(name -> name.matches(prefix + "(_v.*)?"))
                .findFirst()
                .orElseThrow());
  }

  private void createBucketedTable() throws IOException {
    hive(
        "create table t (id int) clustered by (id) into 2 buckets" + ACID,
        "insert into t select i from " + numbers(8),
        "insert into t values (8), (9)",
        "delete from t where id < 4");
  }

  /** Neither a cleaning nor a compaction changes a file, and both commands say why. */
  private void assertLeftAlone(String problem) throws IOException {
    Map<String, Integer> before = Folders.fingerprint(directory());
    once(Role.CLEANER);
    hive("alter table t set tblproperties ('touched'='yes')");
    sql("alter table " + t + " compact 'major'").succeeds();
    once(Role.WORKER, Role.CLEANER);

    assertThat(Folders.fingerprint(directory())).isEqualTo(before);
    assertThat(cli("explain", t).succeeds().out()).contains("Error: ", problem);
    Cli doctor = cli("doctor");
    assertThat(doctor.status()).isOne();
    assertThat(doctor.out().lines())
        .anyMatch(line -> line.startsWith("error\tfiles\t" + t) && line.contains(problem));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ours", "the last release's", "Hive's"})
  void theDeltasStayWhileTheirBaseLacksABucket(String whose) throws IOException {
    createBucketedTable();
    List<String> rows = rowsWithIds();
    if (whose.equals("Hive's")) {
      hive("alter table t compact 'major'", "!worker");
    } else {
      compact("major");
    }
    Path base = only("base_0000003");
    if (whose.equals("the last release's")) {
      Files.deleteIfExists(base.resolve("_compaction_receipt.json"));
    }
    Files.move(base.resolve("bucket_00001"), aside.resolve("bucket_00001"));

    assertLeftAlone(whose.equals("ours") ? "bucket_00001 is missing" : "0 rows in bucket 1");

    Files.move(aside.resolve("bucket_00001"), base.resolve("bucket_00001"));
    clean();
    assertThat(names("")).containsExactly(output("base_0000003"));
    assertThat(rowsWithIds()).isEqualTo(rows);
  }

  @Test
  void theDeltasStayThoughHiveHasCompactedTheirDamagedBase() throws IOException {
    assumeTrue(metastore.features().suffixes());
    createBucketedTable();
    compact("major");
    Files.delete(only("base_0000003").resolve("bucket_00001"));
    hive("insert into t values (10)", "alter table t compact 'major'", "!worker");
    settings.put("hive.compactor.cleaner.retry.maxattempts", "0");

    assertLeftAlone("bucket_00001 is missing");
  }

  @Test
  void anInsertThatRacedAnOverwriteIsNoCauseForAlarm() throws IOException {
    assumeTrue(metastore.features().suffixes());
    createSmallTable();
    try (HiveSession slow = connect()) {
      slow.execute("!compile insert into t values (4,'d')");
      hive("insert overwrite table t values (5,'e')");
      slow.execute("!run");
    }
    assertThat(names("")).contains("base_0000004", "delta_0000003_0000003_0000");

    assertCompactsToOneBase(WITH_IDS, "major");
  }

  @Test
  void aCopyThatHasLostItsTimesGoesOnOnceItsBaseIsTouched() throws IOException {
    createSmallTable();
    compact("major");
    for (String name : Folders.names(directory())) {
      Files.move(directory().resolve(name), aside.resolve(name));
      Folders.copy(aside.resolve(name), directory().resolve(name));
    }
    Path newest = Tables.bucketFiles(directory().resolve("delta_0000002_0000002_0000")).get(0);
    Files.setLastModifiedTime(newest, FileTime.from(Instant.now()));
    assertLeftAlone("which was written after it");

    Files.createFile(only("base_0000002").resolve("_checked"));

    clean();
    assertThat(names("")).containsExactly(output("base_0000002"));
    assertThat(select("select id from t")).containsExactly("1", "2", "3");
  }

  @Test
  void theDeltasStayWhileAByteOfTheirBaseIsWrong() throws IOException {
    createSmallTable();
    compact("major");
    Path file = only("base_0000002").resolve("bucket_00000");
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 8] ^= 1;
    Files.write(file, bytes);
    // Its checksum is read only for a compaction that would merge it.
    hive("set hive.stats.autogather=false", "insert into t values (4,'d')");

    assertLeftAlone("has other bytes");
  }

  @ParameterizedTest
  @ValueSource(strings = {"orc", "parquet", "textfile"})
  void anInsertOnlyBaseWithoutAReceiptIsCountedToo(String format) throws IOException {
    hive(
        "create table t (id int) clustered by (id) into 2 buckets stored as "
            + format
            + " tblproperties ("
            + INSERT_ONLY
            + ")",
        "insert into t select i from " + numbers(8),
        "insert into t values (8), (9)");
    compact("major");
    Files.deleteIfExists(only("base_0000002").resolve("_compaction_receipt.json"));
    Files.delete(only("base_0000002").resolve("000001_0"));

    assertLeftAlone("though what it hides has at least 10");
  }

  /** Leaves a base of five writes in a table for which the metastore has issued none. */
  private Path baseFromAnotherHistory() throws IOException {
    hive("create table t (id int)" + ACID);
    for (int id = 1; id <= 5; id++) {
      hive("insert into t values (" + id + ")");
    }
    compact("major");
    clean();
    Path base = only("base_0000005");
    Files.move(base, aside.resolve("base"));
    hive("drop table t", "create table t (id int)" + ACID);
    return Files.move(aside.resolve("base"), base);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void newDeltasStayUnderABaseFromAnotherHistory(boolean withReceipt) throws IOException {
    Path base = baseFromAnotherHistory();
    if (!withReceipt) {
      Files.deleteIfExists(base.resolve("_compaction_receipt.json"));
    }
    assertThat(cli("doctor").out()).contains("names write 5");

    // Hive 3.1 cannot write beside a base that is too new for it.
    Files.move(base, aside.resolve("base"));
    for (int id = 1; id <= 5; id++) {
      hive("insert into t values (" + id + " + 4)");
    }
    Files.move(aside.resolve("base"), base);

    assertLeftAlone(base.getFileName() + " hides delta_0000001");
  }

  @Test
  void aBaseStaysThoughAnUnrelatedTransactionOfItsNumberHasAborted() throws Exception {
    assumeTrue(metastore.features().suffixes());
    Path base = baseFromAnotherHistory();
    hive("create table other (id int)" + ACID);
    try (RawMetastore hms = new RawMetastore(sandbox)) {
      TxnId unrelated = hms.beginWrite(new TableName(database, "other"));
      hms.abort(unrelated);
      Files.move(base, base.resolveSibling("base_0000005_v%07d".formatted(unrelated.value())));
      for (int id = 1; id <= 5; id++) {
        hms.commit(hms.beginWrite(t));
      }
    }

    assertLeftAlone("has rows that no other directory has");
  }

  @Test
  void aDirCompactThatDiedBetweenItsRenamesMustBeFinishedFirst() throws IOException {
    createBucketedTable();
    List<String> rows = rowsWithIds();
    Location location = Folders.location(directory());
    AtomicBoolean dead = new AtomicBoolean();
    FaultyFileSystem dying =
        new FaultyFileSystem(
            location.fs(),
            (operation, path) -> {
              dead.compareAndSet(
                  false, operation.equals("rename") && path.getName().startsWith("delete_delta"));
              if (dead.get()) {
                throw new IOException("killed");
              }
            });
    OfflineDirectory offline =
        new OfflineDirectory(
            new Location(dying, location.path()),
            new TableFormat.FullAcid(Optional.empty(), Map.of()),
            WriteIds.ALL_COMMITTED,
            Txns.ALL_COMMITTED);
    assertThatThrownBy(() -> Tables.compact(offline, CompactionType.MINOR)).hasMessage("killed");
    hive("insert into t values (10)");

    assertLeftAlone("between its two renames");

    Cli.run("dir", "compact", directory(), "--type", "minor", "--assume-committed").succeeds();
    hive("delete from t where id = 10");
    assertCompactsToOneBase(WITH_IDS, "major");
    assertThat(rowsWithIds()).isEqualTo(rows);
  }

  @Test
  void theOtherPartitionsCarryOn() throws IOException {
    hive(
        "create table t (id int) partitioned by (p int)" + ACID,
        "insert into t values (1,1), (1,2)",
        "insert into t values (2,1), (2,2)");
    Folders.copy(
        directory().resolve("p=1/delta_0000001_0000001_0000"),
        directory().resolve("p=1/delta_0000099_0000099_0000"));
    settings.put("hive.compactor.delta.num.threshold", "1");

    assertThat(once(Role.INITIATOR, Role.WORKER, Role.CLEANER)).isZero();

    assertThat(names("p=1")).hasSize(3).allMatch(name -> name.startsWith("delta_"));
    assertThat(names("p=2")).containsExactly(output("base_0000002"));
    assertThat(
            cli("explain", t, "--json")
                .json()
                .getAsJsonArray("partitions")
                .get(0)
                .getAsJsonObject()
                .get("error")
                .getAsString())
        .contains("p=1", "names write 99");
  }
}
