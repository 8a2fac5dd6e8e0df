package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import acidcompactor.model.IdSet;
import acidcompactor.model.TxnId;
import acidcompactor.sandbox.HiveSession;
import acidcompactor.service.Role;
import acidcompactor.testing.Folders;
import acidcompactor.testing.OrcFiles;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.orc.CompressionKind;
import org.apache.orc.Reader;
import org.junit.jupiter.api.Test;

/** Hive writes, we compact, Hive reads. */
class EndToEndIT extends LiveHive {
  @Test
  void aRequestTypedInHiveIsServedByUs() throws IOException {
    createSmallTable();
    hive(
        "alter table t compact 'major' with overwrite tblproperties"
            + " ('tblprops.orc.compress'='SNAPPY')");

    assertThat(once(Role.WORKER, Role.CLEANER)).isZero();

    assertThat(hive("show compactions"))
        .anyMatch(row -> row.matches(".*\t" + database + "\t.*MAJOR\tsucceeded.*"));
    assertThat(names("")).containsExactly(output("base_0000002"));
    assertThat(select("select * from t")).containsExactly("1\ta", "2\tb", "3\tc");
    try (Reader output =
        OrcFiles.open(directory().resolve(Folders.names(directory()).get(0) + "/bucket_00000"))) {
      assertThat(output.getCompressionKind()).isEqualTo(CompressionKind.SNAPPY);
    }
  }

  @Test
  void hiveKeepsItsRowIdsAndHitsTheRightRowsAfterwards() throws IOException {
    createSmallTable();
    hive("update t set v = 'B' where id = 2", "insert into t values (4,'d'), (5,'e'), (6,'f')");
    List<String> before = rowsWithIds();

    compact("minor");
    assertThat(rowsWithIds()).isEqualTo(before);
    clean();
    assertThat(names(""))
        .isEqualTo(
            metastore.features().suffixes()
                ? List.of("delete_delta_0000001_0000004_v", "delta_0000001_0000004_v")
                : List.of("base_0000004"));
    assertThat(rowsWithIds()).isEqualTo(before);

    hive("delete from t where id = 4", "update t set v = 'C' where id = 3");
    assertThat(select("select * from t")).containsExactly("1\ta", "2\tB", "3\tC", "5\te", "6\tf");
    before = rowsWithIds();

    compact("major");
    assertThat(rowsWithIds()).isEqualTo(before);
    clean();
    assertThat(names("")).containsExactly(output("base_0000006"));
    assertThat(rowsWithIds()).isEqualTo(before);

    hive("delete from t where id = 2", "update t set v = 'F' where id = 6");
    assertThat(select("select * from t")).containsExactly("1\ta", "3\tC", "5\te", "6\tF");
  }

  @Test
  void hiveReadsAndDeletesFromCopiedStripes() throws IOException {
    hive(
        "create table t (id int, v string) stored as orc tblproperties ('transactional'='true',"
            + " 'orc.stripe.size'='8192', 'orc.compress.size'='4096',"
            + " 'orc.bloom.filter.columns'='v')",
        "insert into t select i, concat('v', i) from " + numbers(30_000),
        "insert into t values (30000, 'last')",
        "delete from t where id between 12000 and 12099");
    String summary = "select count(*), sum(hash(id, v, ROW__ID.writeid, ROW__ID.rowid)) from t";

    assertCompactsToOneBase(summary, "major");

    assertThat(registry.counter("acid.compactor.stripes", "handling", "copied").count())
        .isGreaterThan(3);
    assertThat(select("select id from t where v = 'v29000'")).containsExactly("29000");
    hive("delete from t where id % 5000 = 4999");
    assertThat(select("select count(id), sum(if(id % 5000 = 4999, 1, 0)) from t"))
        .containsExactly("29895\t0");
  }

  @Test
  void twoWorkersCompactABucketedPartitionedTableAtOnce() throws IOException {
    hive(
        "create table t (id int, v string) partitioned by (p string) clustered by (id) into 3"
            + " buckets"
            + ACID,
        "insert into t select i, concat('v', i), if(i < 20, 'x', 'y') from " + numbers(40),
        "insert into t values (100,'a','x'), (101,'b','y')",
        "delete from t where id % 7 = 0");
    List<String> before = rowsWithIds();
    CountDownLatch bothAtWork = new CountDownLatch(2);
    fault =
        (operation, path) -> {
          if (operation.equals("rename") && path.getName().startsWith("base_")) {
            bothAtWork.countDown();
            assertThatCode(() -> assertThat(bothAtWork.await(60, TimeUnit.SECONDS)).isTrue())
                .doesNotThrowAnyException();
          }
        };
    settings.put("hive.compactor.delta.num.threshold", "2");

    assertThat(once(Role.INITIATOR, Role.WORKER, Role.CLEANER)).isZero();

    assertThat(states()).containsExactly("succeeded", "succeeded");
    assertThat(List.of(names("p=x"), names("p=y"))).containsOnly(List.of(output("base_0000003")));
    assertThat(rowsWithIds()).isEqualTo(before).hasSize(36);
  }

  @Test
  void aTransactionOpenedBeforeTheCompactionKeepsTheOldFiles() throws IOException {
    createSmallTable();
    try (HiveSession reader = connect()) {
      reader.execute("!compile select * from t");

      compact("major");
      clean();
      assertThat(states()).containsExactly("ready for cleaning");
      assertThat(names("")).hasSize(3);

      assertThat(reader.execute("!run")).containsExactlyInAnyOrder("1\ta", "2\tb", "3\tc");
    }
    clean();
    assertThat(states()).containsExactly("succeeded");
    assertThat(names("")).containsExactly(output("base_0000002"));
  }

  @Test
  void anAbortedWriteNeverAppearsAndLeavesNoTrace() throws Exception {
    createSmallTable();
    hive("!abort insert into t values (9,'aborted')", "!abort delete from t where id = 1");
    IdSet aborted = metastore.transactions().snapshot().aborted();
    long last = aborted.stream().max().orElseThrow();
    assertThat(names(""))
        .contains("delta_0000003_0000003_0000", "delete_delta_0000004_0000004_0000");

    compact("major");
    clean();

    assertThat(names("")).containsExactly(output("base_0000002"));
    awaitForgotten(new TxnId(last));
    assertThat(
            metastore
                .transactions()
                .writeIds(t, metastore.transactions().snapshot())
                .aborted()
                .isEmpty())
        .isTrue();
    assertThat(select("select * from t")).containsExactly("1\ta", "2\tb", "3\tc");
  }
}
