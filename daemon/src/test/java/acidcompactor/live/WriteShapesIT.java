package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.model.TxnId;
import acidcompactor.service.Role;
import acidcompactor.testing.Folders;
import acidcompactor.testing.OrcFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WriteShapesIT extends LiveHive {
  @Test
  void ctasMergeOverwriteAndTruncate() throws IOException {
    hive(
        "create table t" + ACID + " as select i as id, concat('v', i) as v from " + numbers(5),
        "merge into t using (select i + 2 as id from "
            + numbers(5)
            + ") s on t.id = s.id"
            + " when matched and s.id = 3 then delete when matched then update set v = 'new'"
            + " when not matched then insert values (s.id, 'added')");
    assertCompactsToOneBase(WITH_IDS, "minor", "major");

    hive("insert overwrite table t values (10,'a'), (11,'b')", "delete from t where id = 10");
    assertCompactsToOneBase(WITH_IDS, "major");

    hive("truncate table t", "insert into t values (12,'c')");
    assertCompactsToOneBase(WITH_IDS, "major");
    assertThat(select("select * from t")).containsExactly("12\tc");
  }

  @Test
  void f1OldBasesGoWithoutARewrite() throws IOException {
    hive("create table t (id int)" + ACID);
    for (int i = 1; i <= 3; i++) {
      hive("insert overwrite table t values (" + i + ")");
    }

    assertThat(once(Role.INITIATOR, Role.WORKER, Role.CLEANER)).isZero();

    assertThat(names("")).containsExactly("base_0000003");
  }

  @Test
  void f10AnEmptyBaseReplacesRowsThatAreAllDeleted() throws IOException {
    createSmallTable();
    hive("delete from t where id > 0");

    assertCompactsToOneBase(WITH_IDS, "major");

    hive("insert into t values (4,'d'), (5,'e')", "delete from t where id = 4");
    assertThat(select("select * from t")).containsExactly("5\te");
  }

  @Test
  void bucketsThatOnlyTheBaseOrOnlyTheDeletesHave() throws IOException {
    hive(
        "create table t (id int) clustered by (id) into 4 buckets" + ACID,
        "insert overwrite table t select i from " + numbers(20),
        "delete from t where id = 1",
        "delete from t where id = 2",
        "insert into t values (1)");

    assertCompactsToOneBase(WITH_IDS, "minor", "major");
  }

  @Test
  void f2EveryPartitionIsCompactedWhereTheMetastoreSaysItIs(@TempDir Path outside)
      throws IOException {
    String values = "'Oslo', 'oslo', 'a b', 'a/b=c', '100%', 'żółć 日本', null";
    hive(
        "create table T (ID int) partitioned by (City string, flag boolean)" + ACID,
        "insert into t select 1, c, true from (select explode(array(" + values + ")) as c) v",
        "insert into t select 2, c, true from (select explode(array(" + values + ")) as c) v",
        "insert into t partition (city='far', flag=false) values (1)",
        "insert into t partition (city='far', flag=false) values (2)");
    Folders.copy(directory().resolve("city=far/flag=false"), outside);
    Folders.delete(directory().resolve("city=far"));
    hive("alter table t partition (city='far', flag=false) set location 'file://" + outside + "'");
    List<String> before = rowsWithIds();
    settings.put("hive.compactor.delta.num.threshold", "1");
    sql("alter table "
            + database.toUpperCase(Locale.ROOT)
            + ".T partition (CITY='a/b=c', flag=true) compact 'major'")
        .succeeds();
    assertThat(queue()).hasSize(1);

    assertThat(once(Role.INITIATOR, Role.WORKER, Role.CLEANER)).isZero();

    assertThat(states()).hasSize(8).containsOnly("succeeded");
    assertCompactsToOneBase(WITH_IDS);
    assertThat(rowsWithIds()).isEqualTo(before).hasSize(16);
    assertThat(Folders.names(outside)).hasSize(1);
  }

  @Test
  void f8f9AStreamingBatchIsLeftAloneWhileOpenAndLosesOnlyItsAbortedRows() throws Exception {
    hive("create table t (id bigint, text string)" + ACID);
    try (RawMetastore hms = new RawMetastore(sandbox)) {
      TxnId[] txns = {hms.beginWrite(t), hms.beginWrite(t), hms.beginWrite(t)};
      Path file = directory().resolve("delta_0000001_0000003/bucket_00000");
      List<OrcFiles.Row> rows = new ArrayList<>(OrcFiles.inserts(1, 2));
      rows.addAll(OrcFiles.inserts(2, 2));
      new OrcFiles(2)
          .writeEvents(file, rows, Map.of("hive.acid.key.index", "1,536870912,1;2,536870912,1;"));
      Files.write(
          file.resolveSibling("bucket_00000_flush_length"),
          ByteBuffer.allocate(16).putLong(0).putLong(Files.size(file)).array());
      Files.write(file, new byte[50], StandardOpenOption.APPEND);
      Files.createFile(file.resolveSibling("bucket_00001"));
      hms.commit(txns[0]);
      hms.abort(txns[1]);

      compact("major");
      assertThat(names("")).containsExactly("delta_0000001_0000003");

      hms.abort(txns[2]);
      clean();
      assertCompactsToOneBase(WITH_IDS, "minor");
      awaitForgotten(txns[2]);
    }
    assertThat(select("select id from t")).containsExactly("1000000", "1000001");
  }
}
