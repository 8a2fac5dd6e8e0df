package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.metastore.QueueEntry;
import acidcompactor.model.TxnId;
import acidcompactor.service.Role;
import acidcompactor.service.Services;
import acidcompactor.service.daemon.Roles;
import acidcompactor.service.initiator.Initiator;
import acidcompactor.storage.FileSystems;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FilterFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InitiatorIT extends LiveHive {
  private List<String> initiate() throws IOException {
    assertThat(once(Role.INITIATOR)).isZero();
    return queue().stream()
        .filter(entry -> entry.state() == QueueEntry.State.INITIATED)
        .map(entry -> entry.request().type() + entry.target().partition().orElse(""))
        .toList();
  }

  private void setProperty(String key, String value) throws IOException {
    hive("alter table t set tblproperties ('" + key + "'='" + value + "')");
  }

  @Test
  void followsTheTablesAndTheDatabasesProperties() throws IOException {
    createSmallTable();
    assertThat(initiate()).isEmpty();

    setProperty("compactorthreshold.hive.compactor.delta.num.threshold", "1");
    setProperty("NO_AUTO_COMPACTION", "true");
    assertThat(initiate()).isEmpty();

    hive("alter database " + database + " set dbproperties ('no_auto_compaction'='false')");
    assertThat(initiate()).containsExactly("major");
    assertThat(initiate()).containsExactly("major");
    once(Role.WORKER, Role.CLEANER);

    setProperty("compactorthreshold.hive.compactor.delta.pct.threshold", "5");
    hive("insert into t values (4,'d')", "insert into t values (5,'e')");
    assertThat(initiate()).containsExactly("minor");
    once(Role.WORKER, Role.CLEANER);
    assertThat(initiate()).isEmpty();

    setProperty("compactorthreshold.hive.compactor.delta.pct.threshold", "0.5");
    assertThat(initiate()).containsExactly("major");
  }

  @Test
  void cleansUpAbortsOnceTheyAreManyOrOld() throws Exception {
    hive(
        "create table t (id int) partitioned by (p string)" + ACID,
        "insert into t values (1,'x')",
        "!abort insert into t partition (p) values (2,'x'), (3,'never-registered')");
    TxnId aborted = lastAborted();
    assertThat(initiate()).isEmpty();

    timeSkipped = Duration.ofHours(13);
    assertThat(initiate()).contains("minorp=x", "minor");
    assertThat(once(Role.WORKER, Role.CLEANER)).isZero();

    assertThat(names("p=x")).containsExactly("delta_0000001_0000001_0000");
    assertThat(names("p=never-registered")).isEmpty();
    awaitForgotten(aborted);
    assertThat(select("select * from t")).containsExactly("1\tx");
    assertThat(initiate()).isEmpty();

    timeSkipped = Duration.ZERO;
    settings.put("hive.compactor.abortedtxn.threshold", "0");
    hive("!abort insert into t partition (p='x') values (4)");
    assertThat(initiate()).contains("majorp=x");
  }

  @ParameterizedTest
  @ValueSource(strings = {"insert overwrite table t values (4,'d')", "truncate table t"})
  void cleansUpAfterAnOverwriteWithoutARewrite(String overwrite) throws IOException {
    createSmallTable();
    hive(overwrite, "insert into t values (5,'e')");
    settings.put("hive.compactor.delta.pct.threshold", "100");
    List<String> rows = rowsWithIds();

    once(Role.INITIATOR, Role.WORKER, Role.CLEANER);

    assertThat(names("")).containsExactly("base_0000003", "delta_0000004_0000004_0000");
    assertThat(rowsWithIds()).isEqualTo(rows);
    assertThat(initiate()).isEmpty();
  }

  @Test
  void listsOnlyWhatHasChangedBetweenFullPasses() throws IOException {
    hive(
        "create table t (id int) partitioned by (p int)" + ACID,
        "insert into t select i, i from " + numbers(5));
    settings.put("hive.compactor.delta.num.threshold", "1");
    timeSkipped = Duration.ofMinutes(1);
    List<String> listed = new ArrayList<>();
    Services plain = services();
    FileSystems counting =
        path ->
            new Location(
                new FilterFileSystem(plain.fileSystems().locate(path).fs()) {
                  @Override
                  public FileStatus[] listStatus(org.apache.hadoop.fs.Path directory)
                      throws IOException {
                    listed.add(directory.getName());
                    return super.listStatus(directory);
                  }
                },
                path);
    Initiator initiator =
        new Roles(
                new Services(
                    metastore,
                    counting,
                    config(),
                    plain.clock(),
                    plain.steadyClock(),
                    plain.metrics(),
                    plain.identity()))
            .initiator();
    initiator.pass();
    assertThat(listed).contains("p=0", "p=4");

    listed.clear();
    initiator.pass();
    assertThat(listed).isEmpty();

    hive("insert into t partition (p=3) values (9)");
    initiator.pass();
    assertThat(listed).filteredOn(name -> name.startsWith("p=")).containsExactly("p=3");
    assertThat(queue())
        .singleElement()
        .matches(entry -> entry.target().partition().equals(Optional.of("p=3")));
  }

  @Test
  void backsOffAfterRepeatedFailures() throws IOException {
    createSmallTable();
    settings.put("hive.compactor.delta.num.threshold", "1");
    Path file = directory().resolve("delta_0000002_0000002_0000/bucket_00000_0");
    byte[] sound = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(sound, 100));

    assertThat(once(Role.INITIATOR, Role.WORKER)).isEqualTo(1);
    assertThat(once(Role.INITIATOR, Role.WORKER)).isEqualTo(1);
    assertThat(initiate()).isEmpty();
    assertThat(lastMessage()).contains(t.toString(), file.toString());

    Files.write(file, sound);
    timeSkipped = Duration.ofDays(8);
    assertThat(once(Role.INITIATOR, Role.WORKER, Role.CLEANER)).isZero();
    assertThat(states()).containsExactly("failed", "failed", "succeeded");
  }
}
