package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.fake.Patience;
import acidcompactor.pool.Tasks;
import acidcompactor.service.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class YarnClusterIT extends OnHdfs {
  private Optional<ProcessHandle> process(String mainClass) {
    return cluster
        .children()
        .filter(
            child ->
                child.info().command().orElse("").endsWith("java")
                    && child.info().commandLine().orElse("").contains(mainClass))
        .findFirst();
  }

  @BeforeEach
  void createBucketedTable() throws IOException {
    hive(
        "create table t (id int, v string) clustered by (id) into 3 buckets" + ACID,
        "insert into t select i, concat('v', i) from " + numbers(300),
        "update t set v = 'changed' where id % 7 = 0",
        "delete from t where id % 5 = 0");
    cluster.run("-chown", "-R", "alice", table());
    settings.put("acid.compactor.yarn.task.bytes", "1");
  }

  private List<String> rowsOf(Object directory) {
    return cli("dir", "cat", directory, "--row-ids").lines();
  }

  @Test
  void aJobWithAKilledTaskGivesTheRowsThatThisProcessGives() throws Exception {
    List<String> rows = rowsWithIds();
    cluster.run("-cp", table(), table().suffix("_copy"));
    cli(
            "dir",
            "compact",
            table().suffix("_copy"),
            "--type",
            "major",
            "--assume-committed",
            "--clean")
        .succeeds();
    java.nio.file.Path java17 =
        Files.createSymbolicLink(
            cluster.folder().resolve("java-for-tasks"),
            java.nio.file.Path.of(System.getProperty("java.home")));
    settings.putAll(
        Map.of(
            "acid.compactor.yarn.threshold",
            "1",
            "acid.compactor.yarn.java.home",
            java17.toString()));
    hive(
        "alter table t set tblproperties ('compactor.mapreduce.map.java.opts'='-Xmx333m"
            + " -XX:TieredStopAtLevel=1')");
    sql("alter table " + t + " compact 'major'").succeeds();

    Future<Integer> worker =
        Executors.newSingleThreadExecutor(Tasks.daemonThreads("test"))
            .submit(() -> once(Role.WORKER));
    Patience.eventually("a task runs", () -> worker.isDone() || process("YarnChild").isPresent());
    ProcessHandle task =
        process("YarnChild").orElseThrow(() -> new AssertionError(cli("queue").out()));
    assertThat(Files.readString(java.nio.file.Path.of("/proc/" + task.pid() + "/cmdline")))
        .startsWith(java17.toString())
        .contains("-Xmx333m");
    task.destroyForcibly();
    assertThat(cli("queue").out()).containsPattern("working.*% in application_\\d+_\\d+");
    assertThat(worker.get()).as("%s", queue()).isZero();
    clean();

    assertThat(names("")).containsExactly("base_0000003_v");
    assertThat(hdfs.globStatus(new Path(base(), "bucket_*")))
        .hasSize(3)
        .allMatch(file -> file.getOwner().equals("alice"));
    assertThat(rowsOf(table())).isEqualTo(rowsOf(table().suffix("_copy"))).hasSize(240);
    assertThat(rowsWithIds()).isEqualTo(rows);
  }

  @Test
  void anAbortKillsTheJobAndAnUnknownQueueIsNamed() throws Exception {
    List<String> before = names("");
    hive("alter table t set tblproperties ('acid.compactor.runner'='yarn')");
    sql("alter table " + t + " compact 'minor'").succeeds();
    Future<Integer> worker =
        Executors.newSingleThreadExecutor(Tasks.daemonThreads("test"))
            .submit(() -> once(Role.WORKER));
    Patience.eventually(
        "it is submitted", () -> worker.isDone() || cli("queue").out().contains("application_"));

    sql("abort compactions " + queue().get(0).id()).succeeds();

    worker.get();
    Patience.eventually("the job has gone", () -> process("MRAppMaster").isEmpty());
    assertThat(names("")).isEqualTo(before);

    settings.put("hive.compactor.job.queue", "nowhere");
    sql("alter table " + t + " compact 'minor'").succeeds();
    assertThat(once(Role.WORKER)).isEqualTo(1);
    assertThat(lastMessage()).contains("unknown queue: nowhere");
  }
}
