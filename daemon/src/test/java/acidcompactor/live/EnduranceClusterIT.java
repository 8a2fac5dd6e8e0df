package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.fake.FakeMetastore;
import acidcompactor.fake.Footprint;
import acidcompactor.metastore.TableName;
import acidcompactor.service.Role;
import acidcompactor.service.daemon.Daemon;
import java.time.Clock;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.client.impl.LeaseRenewer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a daemon that runs for months must not gather. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class EnduranceClusterIT extends OnHdfs {
  private static final int PARTITIONS = 100;

  /** File systems close once they are unreachable, and connections once they are idle. */
  private static Footprint settledFootprint() throws InterruptedException {
    System.gc();
    Thread.sleep(4000);
    return Footprint.now();
  }

  /** HDFS's client keeps a thread for a user after their last write, by default for a minute. */
  @BeforeAll
  static void shortenTheLeaseRenewersGrace() {
    LeaseRenewer.setLeaseRenewerGraceDefault(1000);
  }

  @Test
  void fiveHundredCompactionsForAsManyUsersLeaveNothingBehind() throws Exception {
    String insert = "insert into t select i, i from " + numbers(PARTITIONS);
    hive("create table t (id int) partitioned by (p int)" + ACID, insert);
    settings.put("acid.compactor.verify", "counts");
    Footprint before = null;
    try (Daemon daemon = new Daemon(services(), EnumSet.of(Role.WORKER, Role.CLEANER))) {
      for (int round = 0; round < 5; round++) {
        hive(insert);
        for (int p = 0; p < PARTITIONS; p++) {
          hdfs.setOwner(new Path(table(), "p=" + p), "user" + (PARTITIONS * round + p), null);
        }
        cluster.run("-chmod", "-R", "777", table());
        request("major");
        assertThat(daemon.runOnce()).as("failures").isZero();
        before = round == 0 ? settledFootprint() : before;
      }
      assertThat(select("select count(*), count(distinct id), sum(id - p) from t"))
          .containsExactly("600\t100\t0");

      settledFootprint().assertNoGrowthSince(before);
    }
    assertThat(
            registry
                .get("acid.compactor.compactions")
                .tag("outcome", "compacted")
                .counter()
                .count())
        .isEqualTo(500);
    assertThat(hdfs.globStatus(new Path(table(), "p=*/*"))).hasSize(PARTITIONS);
  }

  /** The denials are the name node's. A real metastore would take half an hour to record them. */
  @Test
  void f21TenThousandDenialsForManyUsersLeaveNothingBehind() throws Exception {
    FakeMetastore fake = new FakeMetastore(Clock.systemUTC());
    List<TableName> tables = new ArrayList<>();
    for (int n = 0; n < 200; n++) {
      Path directory = new Path(table(), "" + n);
      hdfs.mkdirs(directory, new FsPermission((short) 0));
      // One kind lacks the grant, and the other may not list its own directory.
      hdfs.setOwner(directory, (n % 2 == 0 ? "stranger" : "user") + n, null);
      tables.add(fake.create("t" + n, directory.toString(), Map.of()));
    }
    settings.put("hive.compactor.worker.threads", "1");
    Footprint before = null;
    try (Daemon daemon = new Daemon(services(fake), EnumSet.of(Role.WORKER))) {
      for (int round = 0; round < 50; round++) {
        fake.forgetHistory();
        for (TableName table : tables) {
          fake.request(table);
        }
        assertThat(daemon.runOnce()).as("failures").isEqualTo(tables.size());
        before = round == 0 ? settledFootprint() : before;
      }
      settledFootprint().assertNoGrowthSince(before);
    }
    assertThat(fake.queue().of(tables.get(0)).get(0).message().orElseThrow())
        .contains("may not act as stranger0");
    assertThat(fake.queue().of(tables.get(1)).get(0).message().orElseThrow())
        .contains("Permission denied: user=user1");
  }
}
