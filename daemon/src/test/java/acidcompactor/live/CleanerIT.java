package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.sandbox.HiveSession;
import acidcompactor.service.Role;
import acidcompactor.testing.FaultyFileSystem;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class CleanerIT extends LiveHive {
  @Test
  void waitsForTheRetentionTime() throws IOException {
    createSmallTable();
    settings.put("hive.compactor.cleaner.retention.time.seconds", "300");
    compact("major");

    clock = Clock.offset(Clock.systemUTC(), Duration.ofSeconds(200));
    clean();
    assertThat(names("")).hasSize(3);

    clock = Clock.offset(Clock.systemUTC(), Duration.ofSeconds(301));
    clean();
    assertThat(names("")).containsExactly("base_0000002_v");
  }

  @Test
  void cleansOnlyWhatEachCompactionReplaced() throws IOException {
    createSmallTable();
    compact("minor");

    try (HiveSession reader = connect()) {
      reader.execute("!compile select * from t");
      hive("insert into t values (4,'d')");
      compact("major");

      clean();

      assertThat(states()).containsExactly("succeeded", "ready for cleaning");
      assertThat(names(""))
          .contains("delta_0000001_0000002_v")
          .doesNotContain("delta_0000001_0000001_0000");
      assertThat(reader.execute("!run")).hasSize(3);
    }
  }

  @Test
  void tellsTheMetastoreOnlyOnceTheFilesAreGone() throws IOException {
    createSmallTable();
    compact("major");
    settings.put("hive.compactor.cleaner.retry.retention.time", "0");
    fault = FaultyFileSystem.crashingAt(1);

    assertThat(once(Role.CLEANER)).isEqualTo(1);
    assertThat(states()).containsExactly("ready for cleaning");

    fault = (operation, path) -> {};
    clean();
    assertThat(states()).containsExactly("succeeded");
    assertThat(names("")).containsExactly("base_0000002_v");
  }

  @Test
  void honoursNoCleanup() throws IOException {
    createSmallTable();
    hive("alter table t set tblproperties ('no_cleanup'='true')");
    compact("major");

    clean();

    assertThat(names("")).hasSize(3);
    assertThat(lastMessage()).contains("no_cleanup");

    hive("insert overwrite table t values (5,'e')");
    once(Role.INITIATOR);
    assertThat(states()).containsExactly("refused");
  }
}
