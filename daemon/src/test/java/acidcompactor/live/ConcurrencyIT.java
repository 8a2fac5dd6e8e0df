package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import acidcompactor.metastore.TableName;
import acidcompactor.model.TxnId;
import acidcompactor.sandbox.HiveSession;
import acidcompactor.service.Role;
import acidcompactor.testing.Folders;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Hive's own transactions and threads, beside our work. */
class ConcurrencyIT extends LiveHive {
  @Test
  void theLoserOfAWriteConflictLeavesNoTrace() throws Exception {
    createSmallTable();
    try (HiveSession loser = connect()) {
      loser.execute("set hive.txn.xlock.write=false");
      loser.execute("!compile update t set v = 'loser' where id = 1");
      hive("set hive.txn.xlock.write=false", "update t set v = 'winner' where id = 1");
      assertThatThrownBy(() -> loser.execute("!run")).hasMessageContaining("conflict");
    }
    TxnId aborted = lastAborted();
    int directories = names("").size();
    settings.put("hive.compactor.aborted.txn.time.threshold", "0");

    assertThat(once(Role.INITIATOR, Role.WORKER, Role.CLEANER)).isZero();

    assertThat(names(""))
        .as("cleaned without a rewrite")
        .hasSize(directories - 2)
        .noneMatch(name -> name.endsWith("_v"));
    awaitForgotten(aborted);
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
    long earlier = queue().get(0).txn().orElseThrow().value() - 1;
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
      TxnId txn = hms.beginWrite(new TableName(database, "other"));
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
