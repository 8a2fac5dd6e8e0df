package acidcompactor.torture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiskTest {
  @TempDir Path table;

  private void create(String names) throws IOException {
    for (String name : names.split(" ")) {
      Files.createDirectories(table.resolve(name));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "000000_0 delta_1_1_0 delta_1_1_1 delete_delta_1_1_0 delta_2_3_v9 delete_delta_2_3_v9, ''",
    "p=1/base_2 p=1/delta_3_3_0 p=2/delta_1_1_0, ''",
    "base_2_v9 base_1 delete_delta_2_2_0 000000_0_copy_1, 000000_0_copy_1 base_1"
        + " delete_delta_2_2_0",
    "p=1/delta_1_2_v9 p=1/delta_2_2_0, p=1/delta_2_2_0",
    "delta_1_2_v8 delta_1_2_v9, delta_1_2_v8 delta_1_2_v9",
    "_tmp_compactor_writing_9_ab .hive-staging_1, _tmp_compactor_writing_9_ab"
  })
  void whatIsReplacedOrUnfinishedIsGarbage(String names, String garbage) throws IOException {
    create(names);

    assertThat(String.join(" ", new Disk(table).garbage())).isEqualTo(garbage);
  }

  @Test
  void whatAnAbortLeftIsGarbageWhereverItsPartitionGoes() throws IOException {
    Disk disk = new Disk(table);
    create("p=1/delta_1_1_0 p=2/base_1_v0000017 p=3/base_1_v0000007");
    List<Path> before = disk.list();
    create("p=1/delta_2_2_0");
    disk.noteFailedWrite(disk.addedSince(before));
    disk.noteFailedCompactions(List.of(7L));
    Files.move(table.resolve("p=1"), table.resolve("p=4"));

    assertThat(disk.garbage()).containsExactly("p=3/base_1_v0000007", "p=4/delta_2_2_0");
  }
}
