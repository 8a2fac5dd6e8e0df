package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import acidcompactor.fake.FakeMetastore;
import acidcompactor.fake.Footprint;
import acidcompactor.fake.Patience;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.CompactionType;
import acidcompactor.service.Daemon;
import acidcompactor.service.Initiator;
import acidcompactor.service.Role;
import acidcompactor.testing.FaultyFileSystem;
import acidcompactor.testing.OrcFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class HdfsClusterIT extends OnHdfs {
  private void request() {
    sql("alter table " + t + " compact 'major'").succeeds();
  }

  private void atFirst(String operation, FaultyFileSystem.Fault action) {
    AtomicBoolean done = new AtomicBoolean();
    fault =
        (what, path) -> {
          if (what.equals(operation) && !done.getAndSet(true)) {
            action.before(what, path);
          }
        };
  }

  private String access(Path path) throws IOException {
    FileStatus status = hdfs.getFileStatus(path);
    return status.getOwner()
        + ":"
        + status.getGroup()
        + " "
        + status.getPermission()
        + " "
        + hdfs.getAclStatus(path).getEntries()
        + " "
        + status.isEncrypted();
  }

  @Test
  void f20AnOutputInAnEncryptionZoneIsItsOwnersAndHasTheAccessOfHivesFiles() throws IOException {
    hive("create table t (id int, v string)" + ACID);
    hdfs.createEncryptionZone(table(), "zone");
    cluster.run("-setfacl", "-m", "default:user:carol:r-x,default:other::---", table());
    hive("insert into t values (1,'a'), (2,'b')", "update t set v = 'B' where id = 2");
    cluster.run("-chown", "-R", "alice:analysts", table());
    Path delta = new Path(table(), "delta_0000001_0000001_0000");
    List<String> hives =
        List.of(access(delta), access(hdfs.globStatus(new Path(delta, "bucket*"))[0].getPath()));

    assertUnchangedBy(WITH_IDS, "minor", "major");

    assertThat(names("")).containsExactly("base_0000002_v");
    assertThat(List.of(access(base()), access(new Path(base(), "bucket_00000"))))
        .isEqualTo(hives)
        .allMatch(text -> text.matches("alice:analysts .*carol.* true"));
  }

  @Test
  void aMissingGrantNamesTheSettingInTheQueueAndInDoctor() throws IOException {
    createSmallTable();
    cluster.run("-chown", "-R", "bob", table());
    request();

    assertThat(once(Role.WORKER)).isEqualTo(1);
    assertThat(lastMessage()).contains("may not act as bob", "hadoop.proxyuser.root.users");
    assertThat(cli("doctor").out()).contains("error\tpermissions", "hadoop.proxyuser.root.users");

    settings.put("hive.compactor.run.as.user", "alice");
    request();
    assertThat(once(Role.WORKER)).isEqualTo(1);
    assertThat(lastMessage()).contains("Permission denied: user=alice", "/t");
    cli(
            "queue",
            "--set",
            "hive.metastore.truststore.path="
                + System.getProperty("java.home")
                + "/lib/security/cacerts",
            "--set",
            "hive.metastore.truststore.password=changeit")
        .fails(1, "TLS failed");
  }

  @Test
  void f10DeletingEveryRowLeavesAnEmptyBase() throws IOException {
    createSmallTable();
    hive("delete from t where id > 0");

    assertUnchangedBy("select * from t", "major");

    assertThat(names("")).containsExactly("base_0000003_v");
    hive("insert into t values (4,'d')");
    assertThat(select("select id from t")).containsExactly("4");
  }

  @Test
  void safeModeAndAQuotaFailCleanlyAndAFailoverIsRiddenOut() throws IOException {
    createSmallTable();
    List<String> rows = rowsWithIds();
    atFirst("create", (what, path) -> hdfs.setSafeMode(SafeModeAction.ENTER));
    request();
    try {
      assertThat(once(Role.WORKER)).isEqualTo(1);
    } finally {
      hdfs.setSafeMode(SafeModeAction.LEAVE);
    }
    assertThat(lastMessage()).contains("rows are unchanged", "safe mode");

    hdfs.setQuota(table(), HdfsConstants.QUOTA_DONT_SET, 1 << 20);
    request();
    assertThat(once(Role.WORKER)).isEqualTo(1);
    assertThat(lastMessage()).contains("rows are unchanged", "quota");
    assertThat(names("")).hasSize(2);
    hdfs.setQuota(table(), HdfsConstants.QUOTA_DONT_SET, HdfsConstants.QUOTA_RESET);

    atFirst("sync", (what, path) -> cluster.run("failover"));
    compact("major");
    clean();
    assertThat(names("")).containsExactly("base_0000002_v");
    assertThat(rowsWithIds()).isEqualTo(rows);
    cluster.run("failover");
  }

  @Test
  void f8AFileThatIsStillOpenIsReadToItsLastFlush() throws IOException {
    createSmallTable();
    compact("minor");
    clean();
    Path merged = hdfs.listStatus(table())[0].getPath();
    byte[] events;
    try (InputStream in = hdfs.open(new Path(merged, "bucket_00000"))) {
      events = in.readAllBytes();
    }
    hdfs.delete(merged, true);
    Path file = new Path(table(), "delta_0000001_0000002/bucket_00000");
    try (FSDataOutputStream data = hdfs.create(file);
        FSDataOutputStream side = hdfs.create(file.suffix("_flush_length"))) {
      // The name node hears of a length only at the first flush.
      data.write(events, 0, 3);
      data.hflush();
      data.write(events, 3, events.length - 3);
      data.writeBytes("an unfinished stripe");
      data.hflush();
      side.writeLong(events.length);
      side.hflush();
      hive("insert into t values (4,'d')");
      assertThat(hdfs.getFileStatus(file).getLen()).isLessThan(events.length);

      compact("major");
    }
    clean();

    assertThat(names("")).containsExactly("base_0000003_v");
    assertThat(select("select id from t")).containsExactly("1", "2", "3", "4");
  }

  /** The metastore is a fake here, as the real one would take minutes and is not what may leak. */
  @Test
  @Timeout(value = 8, unit = TimeUnit.MINUTES)
  void f21CompactionsAndDenialsForManyUsersLeaveNothingBehind() throws Exception {
    FakeMetastore fake = new FakeMetastore(clock);
    settings.putAll(
        Map.of("acid.compactor.verify", "counts", "hive.compactor.worker.threads", "1"));
    List<TableName> tables =
        IntStream.range(0, 120)
            .mapToObj(n -> fake.create("t" + n, table() + "/" + n, Map.of()))
            .toList();
    Footprint before = null;
    long threads = 0;
    try (Daemon daemon = new Daemon(services(fake), EnumSet.of(Role.WORKER, Role.CLEANER))) {
      for (int write = 1; write <= 6; write++) {
        java.nio.file.Path file = cluster.folder().resolve(database + "/" + write);
        new OrcFiles(9).writeEvents(file, OrcFiles.inserts(write, 2));
        for (int n = 0; n < tables.size(); n++) {
          Path directory = new Path(table(), "" + n);
          hdfs.copyFromLocalFile(
              new Path(file.toUri()),
              new Path(directory, "delta_" + write + "_" + write + "_0/bucket_00000"));
          hdfs.setOwner(directory, (n < 100 ? "user" : "stranger") + (100 * write + n) % 500, null);
          fake.transactions().commit(fake.transactions().beginWrite(tables.get(n)));
          if (write > 1) {
            fake.queue()
                .submit(
                    new Request(
                        Target.of(tables.get(n)),
                        Optional.of(CompactionType.MAJOR),
                        Optional.empty(),
                        Map.of()),
                    "test");
          }
        }
        cluster.run("-chmod", "-R", "777", table());
        assertThat(daemon.runOnce()).as("failures").isEqualTo(write > 1 ? 20 : 0);
        threads = write == 1 ? settledFootprint().threads() : threads;
        before = write == 2 ? settledFootprint() : before;
      }
      // HDFS's client keeps a thread for a minute after a user's last write.
      Patience.eventually(
          "those have ended",
          () ->
              Thread.getAllStackTraces().keySet().stream()
                  .noneMatch(thread -> thread.getName().startsWith("LeaseRenewer:user")));
      settledFootprint().assertNoGrowthSince(new Footprint(before.heap(), threads, before.files()));
    }
    assertThat(fake.queue().inState(QueueEntry.State.SUCCEEDED)).hasSize(500);
  }

  /** File systems close once they are unreachable, and connections once they are idle. */
  private static Footprint settledFootprint() throws InterruptedException {
    System.gc();
    Thread.sleep(4000);
    return Footprint.now();
  }

  @Test
  void callsToTheNameNodeGrowOnlyWithTheFiles() throws IOException {
    createSmallTable();
    for (int id = 4; id < 12; id++) {
      hive("insert into t values (" + id + ",'x')");
    }
    settings.put("acid.compactor.verify", "counts");
    Initiator initiator = new Initiator(services());
    List<Long> marks = new ArrayList<>(List.of(cluster.calls()));
    for (Callable<?> step :
        List.<Callable<?>>of(
            initiator::pass,
            initiator::pass,
            () -> {
              request();
              return once(Role.WORKER);
            },
            () -> once(Role.CLEANER))) {
      assertThatCode(step::call).doesNotThrowAnyException();
      marks.add(cluster.calls());
    }

    List<Long> calls =
        IntStream.range(0, 4).mapToObj(i -> marks.get(i + 1) - marks.get(i)).toList();
    Files.writeString(
        java.nio.file.Path.of("target", "name-node-calls.txt"),
        "First pass, idle pass, compaction and cleaning of 10 deltas: " + calls + "\n");
    assertThat(states()).containsExactly("succeeded");
    assertThat(calls.get(1)).isLessThan(5);
    assertThat(calls.get(2)).isLessThan(150);
  }
}
