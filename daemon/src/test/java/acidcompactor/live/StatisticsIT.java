package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.metastore.Partition;
import acidcompactor.model.TxnId;
import acidcompactor.testing.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatisticsIT extends LiveHive {
  private Partition only() throws IOException {
    return metastore.catalog().partitions(metastore.catalog().table(t).orElseThrow()).get(0);
  }

  private String create(boolean partitioned) throws IOException {
    hive("create table t (id int)" + (partitioned ? " partitioned by (p int)" : "") + ACID);
    String insert = "insert into t " + (partitioned ? "partition (p=1) " : "") + "values ";
    hive(insert + "(1), (2)", insert + "(3)");
    return insert;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theFileCountAndSizeAreThoseOfTheNewBase(boolean partitioned) throws IOException {
    create(partitioned);
    assertThat(only().properties()).containsEntry("numFiles", "2");

    assertCompactsToOneBase("select count(*) from t", "major");

    Path directory = local(only().storage());
    long size = Files.size(directory.resolve(Folders.names(directory).get(0) + "/bucket_00000"));
    assertThat(only().properties())
        .containsEntry("numFiles", "1")
        .containsEntry("totalSize", "" + size)
        .containsEntry("numRows", "3")
        .containsKey("COLUMN_STATS_ACCURATE");
  }

  @ParameterizedTest
  @CsvSource({"false, false", "true, false", "false, true", "true, true"})
  void anAbortedWritesCountIsNotBelievedOnceItsAbortIsForgotten(
      boolean partitioned, boolean writeAfter) throws Exception {
    String insert = create(partitioned);
    hive("!abort " + insert + "(8), (9)");
    assertThat(only().properties())
        .containsEntry("numRows", "5")
        .containsKey("COLUMN_STATS_ACCURATE");
    TxnId aborted = lastAborted();

    if (writeAfter) {
      hive(insert + "(4)");
    }
    compact("minor");
    clean();
    sweepAborts();

    awaitForgotten(aborted);
    assertThat(select("select count(*) from t")).containsExactly(writeAfter ? "4" : "3");
  }
}
