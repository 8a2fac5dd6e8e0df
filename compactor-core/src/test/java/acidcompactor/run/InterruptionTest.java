package acidcompactor.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import acidcompactor.model.CompactionException;
import acidcompactor.model.CompactionType;
import acidcompactor.model.RowKey;
import acidcompactor.model.Tally;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteIds;
import acidcompactor.storage.Lister;
import acidcompactor.storage.Location;
import acidcompactor.testing.FaultyFileSystem;
import acidcompactor.testing.Folders;
import acidcompactor.testing.HiveFixture;
import acidcompactor.testing.OrcFiles;
import acidcompactor.testing.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Crashes, and the files that a compaction holds open. */
class InterruptionTest {
  @TempDir Path root;

  private static OfflineDirectory on(FileSystem fs, Path table, TableFormat format)
      throws IOException {
    return new OfflineDirectory(
        new Location(fs, Folders.location(table).path()),
        format,
        WriteIds.ALL_COMMITTED,
        Txns.ALL_COMMITTED);
  }

  private FaultyFileSystem faulty(FaultyFileSystem.Fault fault) throws IOException {
    return new FaultyFileSystem(Folders.location(root).fs(), fault);
  }

  @ParameterizedTest
  @EnumSource(CompactionType.class)
  void aRerunRepairsACrashAtAnyStep(CompactionType type) throws IOException {
    HiveFixture fixture = HiveFixture.named("updates");
    List<String> expected = fixture.expectedRows().stream().sorted().toList();
    boolean crashed = true;
    int halfPublished = 0;
    for (int step = 0; crashed; step++) {
      Path table = fixture.copyTo(root.resolve("crash-" + step));
      FaultyFileSystem fs = faulty(FaultyFileSystem.crashingAt(step));
      try {
        Tables.compact(on(fs, table, fixture.format()), type);
        on(fs, table, fixture.format()).clean(false);
        crashed = false;
      } catch (IOException e) {
        assertThat(e).hasMessageFindingMatch("crashed|between its two renames");
      }
      assertThat(fs.openStreams()).isZero();

      OfflineDirectory directory = fixture.open(table);
      if (Lister.list(Folders.location(table)).halfPublished().isEmpty()) {
        assertThat(Tables.rows(directory)).as("crash at %d", step).isEqualTo(expected);
      } else {
        halfPublished++;
        assertThatThrownBy(() -> Tables.rows(directory)).hasMessageContaining("dir compact again");
        assertThatThrownBy(() -> directory.clean(false)).isInstanceOf(CompactionException.class);
      }
      Tables.compact(directory, type);
      directory.clean(false);
      assertThat(Tables.rows(directory)).as("rerun after %d", step).isEqualTo(expected);
      assertThat(Folders.names(table))
          .isEqualTo(
              type == CompactionType.MAJOR
                  ? List.of("base_0000004")
                  : List.of("delete_delta_0000001_0000004", "delta_0000001_0000004"));
    }
    assertThat(halfPublished > 0).isEqualTo(type == CompactionType.MINOR);
  }

  @Test
  void syncsEveryFileBeforeItsDirectoryIsNamed() throws IOException {
    HiveFixture fixture = HiveFixture.named("bucketed");
    Path table = fixture.copyTo(root);
    Set<String> synced = ConcurrentHashMap.newKeySet();
    Set<String> syncedWhenNamed = new HashSet<>();
    FaultyFileSystem fs =
        faulty(
            (operation, path) -> {
              if (operation.equals("sync")) {
                synced.add(path.getName());
              } else if (operation.equals("rename") && path.getName().startsWith("base_")) {
                syncedWhenNamed.addAll(synced);
              }
            });

    Compacted compacted = Tables.compact(on(fs, table, fixture.format()), CompactionType.MAJOR);

    assertThat(syncedWhenNamed)
        .containsExactlyInAnyOrderElementsOf(
            Folders.names(table.resolve(compacted.outputs().get(0).text())));
  }

  @ParameterizedTest
  @EnumSource(CompactionType.class)
  void holdsFewFilesOpenHoweverManyDeltasThereAre(CompactionType type) throws IOException {
    OrcFiles writer = new OrcFiles(100);
    for (int id = 1; id <= 300; id += 2) {
      String name = "delta_%07d_%07d_0000/bucket_00000";
      writer.writeEvents(root.resolve(name.formatted(id, id)), OrcFiles.inserts(id, 3));
      writer.writeEvents(
          root.resolve("delete_" + name.formatted(id + 1, id + 1)),
          List.of(OrcFiles.Row.delete(RowKey.synthetic(id, 0, 0, 1), id + 1)));
    }
    FaultyFileSystem fs = faulty((operation, path) -> {});

    Tally tally = Tables.compact(on(fs, root, Tables.format(Map.of())), type).tally();

    assertThat(tally.rowsOut()).isEqualTo(type == CompactionType.MAJOR ? 300 : 450);
    assertThat(fs.mostOpenStreams()).isLessThanOrEqualTo(8);
    assertThat(fs.openStreams()).isZero();
  }
}
