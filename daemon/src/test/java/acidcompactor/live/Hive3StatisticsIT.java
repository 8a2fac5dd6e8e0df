package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.sandbox.HiveVersion;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Hive 3.1 cannot make a write depend on what was read, so any write could undo an ALTER. */
@Against(hive = HiveVersion.HIVE_3_1)
class Hive3StatisticsIT extends LiveHive {
  @ParameterizedTest
  @ValueSource(strings = {"", " partitioned by (p int)"})
  void nothingIsWrittenBackAndAnAbortedWriteIsStillNotCounted(String layout) throws IOException {
    String insert = "insert into t " + (layout.isEmpty() ? "" : "partition (p=1) ") + "values ";
    hive(
        "create table t (id int)" + layout + ACID,
        insert + "(1)",
        insert + "(2)",
        "!abort " + insert + "(3)");
    AtomicInteger writes = new AtomicInteger();

    try (Interposer ours =
        new Interposer(sandbox.metastoreUri(), "alter_", writes::incrementAndGet)) {
      sql("alter table " + t + " compact 'major'").succeeds();
      cli("run", "--once", "--roles", "worker,cleaner", "--metastore", ours.uri()).succeeds();
    }

    assertThat(states()).containsExactly("succeeded");
    assertThat(writes).hasValue(0);
    assertThat(select("select count(*) from t")).containsExactly("2");
  }
}
