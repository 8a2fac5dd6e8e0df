package acidcompactor.live;

import static acidcompactor.fake.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.Ending;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.service.Role;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Trino ignores {@code _v}, so it sees an output as soon as that has its name. */
class TrinoIT extends LiveHive {
  private static Trino trino;

  @Override
  Map<String, String> hiveSettings() {
    // Trino declares no capabilities to the metastore.
    return Map.of();
  }

  @BeforeEach
  void startTrino() throws Exception {
    trino = trino == null ? new Trino(sandbox.metastoreUri()) : trino;
    settings.put("acid.compactor.single.rename", "true");
    // Trino misses delete files that have an attempt suffix.
    hive("set hive.acid.direct.insert.enabled=false");
  }

  @AfterAll
  static void stopTrino() {
    if (trino != null) {
      trino.close();
      trino = null;
    }
  }

  private List<String> trino(String sql) throws Exception {
    return trino.query(database, sql);
  }

  private void assertTrinoReads(String type, String... rows) throws Exception {
    assertThat(trino("select * from t")).as("before").containsExactly(rows);
    compact(type);
    assertThat(trino("select * from t")).as("published").containsExactly(rows);
    eventually(
        "it is clean", () -> once(Role.CLEANER) == 0 && !states().contains("ready for cleaning"));
    assertThat(states()).endsWith("succeeded");
    assertThat(trino("select * from t")).as("cleaned").containsExactly(rows);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void readsWhatHiveWroteThroughout(boolean singleRename) throws Exception {
    settings.put("acid.compactor.single.rename", "" + singleRename);
    createSmallTable();
    hive("update t set v = 'B' where id = 2");
    assertTrinoReads("minor", "1\ta", "2\tB", "3\tc");
    assertThat(names("")).hasSize(singleRename || !metastore.features().suffixes() ? 1 : 2);

    hive("delete from t where id = 1");
    assertTrinoReads("major", "2\tB", "3\tc");

    hive("delete from t where id > 0");
    assertTrinoReads("major");
  }

  @Test
  void f11ReadsAndChangesItsOwnTableAfterwards() throws Exception {
    trino(
        "create table t (id int, v varchar) with (transactional = true, orc_bloom_filter_columns ="
            + " array['v'])");
    trino("insert into t values (1,'a'), (2,'b')");
    trino("insert into t values (3,'c'), (4,'d')");
    assertTrinoReads("minor", "1\ta", "2\tb", "3\tc", "4\td");

    trino("delete from t where id = 2");
    assertTrinoReads("major", "1\ta", "3\tc", "4\td");

    trino("delete from t where v = 'c'");
    trino("update t set v = 'D' where id = 4");
    assertTrinoReads("major", "1\ta", "4\tD");
    assertThat(select("select * from t")).containsExactly("1\ta", "4\tD");
  }

  @ParameterizedTest
  @ValueSource(strings = {"orc", "parquet"})
  void readsAConvertedInsertOnlyTable(String format) throws Exception {
    hive(
        "create table t (id int) stored as " + format + " tblproperties ('transactional'='false')",
        "insert into t values (1)",
        "alter table t set tblproperties (" + INSERT_ONLY + ")",
        "insert into t values (2)",
        "insert into t values (3)");

    assertTrinoReads("minor", "1", "2", "3");
    hive("insert into t values (4)");
    assertTrinoReads("major", "1", "2", "3", "4");
  }

  @ParameterizedTest
  @CsvSource({"minor, minor", "major, major", "major, minor"})
  void readsTheSameWhenAFirstAttemptDiedAfterItsRename(String first, String second)
      throws Exception {
    createSmallTable();
    AtomicBoolean named = new AtomicBoolean();
    fault =
        (operation, path) -> {
          if (named.get() && states().equals(List.of("working"))) {
            // What another daemon does on finding the worker dead, short of queueing it again.
            QueueEntry entry = queue().get(0);
            metastore.transactions().abort(entry.txn().orElseThrow());
            metastore.queue().end(CompactionQueue.Claim.of(entry), Ending.FAILED, "died");
          }
          if (operation.equals("rename") && path.getName().matches("(base|delta)_.*")) {
            named.set(true);
          }
        };
    sql("alter table " + t + " compact '" + first + "'").succeeds();
    assertThat(once(Role.WORKER)).isEqualTo(1);
    fault = (operation, path) -> {};
    assertThat(names("")).hasSize(3);

    assertTrinoReads(second, "1\ta", "2\tb", "3\tc");
    // Without a suffix, the first attempt's output counts.
    boolean keepsDelta = first.equals("minor") && !metastore.features().suffixes();
    assertThat(names(""))
        .containsExactly(keepsDelta ? "delta_0000001_0000002" : output("base_0000002"));
  }
}
