package acidcompactor.simulation;

import acidcompactor.fake.FakeMetastore;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.testing.RandomTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/**
 * The table of a history.
 *
 * @param partitions those that the metastore knows; or the table itself, if it has none
 * @param directories those, and one that only failed statements reach. A later statement could make
 *     that a partition, so it must read as empty throughout.
 */
record SimulatedTable(TableName name, List<Part> partitions, List<Part> directories) {
  private static final int MOST_ROWS_IN_A_FILE = 12;

  /** One directory, and the account of its rows. */
  record Part(Target target, Path directory, RandomTable rows) {}

  static SimulatedTable create(FakeMetastore metastore, Variant variant, Path root, Random random)
      throws IOException {
    TableName name =
        metastore.create(
            "t",
            (variant.inPlace ? SimulatedStore.ROOT : "file:") + root,
            Map.of("orc.compress.size", "4096"),
            variant.partitioned ? List.of("p=1", "p=2") : List.of());
    List<Part> parts = new ArrayList<>();
    for (String below : variant.partitioned ? List.of("p=1", "p=2", "p=3") : List.of("")) {
      Path directory = Files.createDirectories(root.resolve(below));
      RandomTable rows = new RandomTable(directory, random, MOST_ROWS_IN_A_FILE);
      if (variant.isHive3()) {
        rows.neverRenameColumns();
      }
      parts.add(
          new Part(
              new Target(name, Optional.of(below).filter(text -> variant.partitioned)),
              directory,
              rows));
    }
    return new SimulatedTable(name, variant.partitioned ? parts.subList(0, 2) : parts, parts);
  }

  boolean isPartitioned() {
    return directories.size() > 1;
  }
}
