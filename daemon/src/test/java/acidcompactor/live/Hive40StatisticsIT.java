package acidcompactor.live;

import static acidcompactor.fake.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.model.TxnId;
import acidcompactor.sandbox.HiveVersion;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** HMS 4.0's compare-and-set fails where a property's value is a CLOB, as in Derby. */
@Against(hive = HiveVersion.HIVE_4_0)
class Hive40StatisticsIT extends LiveHive {
  @Test
  void aWriteThatCannotBeGuardedIsNotTriedForEveryTable() throws Exception {
    createSmallTable();
    hive(
        "create table u (id int)" + ACID,
        "insert into u values (1)",
        "insert into u values (2)",
        "alter table t compact 'major'",
        "alter table u compact 'major'");
    settings.put("hive.compactor.worker.threads", "1");
    AtomicInteger writes = new AtomicInteger();

    try (Interposer ours =
        new Interposer(sandbox.metastoreUri(), "alter_table", writes::incrementAndGet)) {
      cli("run", "--once", "--metastore", ours.uri()).succeeds();
    }

    assertThat(hive("show compactions"))
        .filteredOn(row -> row.contains("\tsucceeded\t"))
        .hasSize(2);
    assertThat(writes).hasValue(1);
  }

  @Test
  void anAbortedWritesCountIsWithdrawnAllTheSame() throws Exception {
    createSmallTable();
    hive("!abort insert into t values (8,'x'), (9,'y')");
    TxnId aborted = lastAborted();

    compact("minor");
    clean();

    eventually(
        "the abort is forgotten", () -> !metastore.transactions().snapshot().isAborted(aborted));
    assertThat(select("select count(*) from t")).containsExactly("3");
  }
}
