package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.service.Role;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A metastore that limits what a client may ask for, and what it may see. */
class RestrictedMetastoreIT extends LiveHive {
  @Override
  Map<String, String> hiveSettings() {
    Map<String, String> site = new HashMap<>(super.hiveSettings());
    site.put("hive.metastore.limit.partition.request", "20");
    return site;
  }

  @Test
  void aTableWithMorePartitionsThanOneRequestMayNameIsCompacted() throws IOException {
    hive("create table t (id int) partitioned by (p int)" + ACID);
    for (int first = 10; first < 55; first += 15) {
      hive(
          IntStream.range(first, first + 15)
              .mapToObj(p -> "partition (p=" + p + ")")
              .collect(Collectors.joining(" ", "alter table t add ", "")));
    }
    hive("insert into t partition (p=54) values (1)", "insert into t partition (p=54) values (2)");
    settings.put("hive.compactor.delta.num.threshold", "1");

    assertThat(once(Role.INITIATOR, Role.WORKER, Role.CLEANER)).isZero();

    assertThat(names("p=54")).containsExactly("base_0000005_v");
    assertThat(select("select id from t where p=54")).containsExactly("1", "2");
    assertThat(metastore.catalog().partitions(metastore.catalog().table(t).orElseThrow()))
        .hasSize(45)
        .doesNotHaveDuplicates();
  }
}
