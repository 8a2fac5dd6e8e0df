package acidcompactor.service;

import acidcompactor.metastore.Catalog;
import acidcompactor.metastore.Partition;
import acidcompactor.metastore.PartitionNames;
import acidcompactor.metastore.Table;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.CompactionException;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Finds what a request names, or says why it cannot be compacted. */
final class Lookup {
  private Lookup() {}

  static Table transactionalTable(Catalog catalog, TableName name) throws IOException {
    Table table =
        catalog
            .table(name)
            .orElseThrow(
                () ->
                    CompactionException.refused(
                        "There is no table " + name + ". Check its name and database."));
    if (table.kind().isEmpty()) {
      throw CompactionException.refused(
          name
              + " is not transactional, so it has nothing to compact. To convert it: ALTER TABLE "
              + name
              + " SET TBLPROPERTIES ('transactional'='true')");
    }
    return table;
  }

  static Partition partition(Catalog catalog, Table table, Target target) throws IOException {
    return catalog
        .partition(table, target)
        .orElseThrow(
            () ->
                CompactionException.refused(
                    "There is no partition " + target + ". Check it with SHOW PARTITIONS."));
  }

  /** The partitions that have the given values; or the table itself, if it is not partitioned. */
  static List<Partition> matching(Catalog catalog, Table table, Map<String, String> values)
      throws IOException {
    for (String key : values.keySet()) {
      if (!table.partitionKeys().contains(key)) {
        throw CompactionException.refused(
            table.name()
                + (table.isPartitioned()
                    ? " is partitioned by " + table.partitionKeys() + ", not by " + key + "."
                    : " is not partitioned. Leave out the partition."));
      }
    }
    if (!table.isPartitioned()) {
      return List.of(Partition.wholeOf(table));
    }
    Map<String, String> spelt = PartitionNames.normalised(values, table.partitionColumns());
    List<String> names =
        catalog.partitionNames(table.name()).stream()
            .filter(name -> PartitionNames.has(name, values) || PartitionNames.has(name, spelt))
            .toList();
    if (names.isEmpty() && !values.isEmpty()) {
      throw CompactionException.refused(
          table.name() + " has no partition with " + values + ". Check it with SHOW PARTITIONS.");
    }
    return catalog.partitions(table.name(), names).stream()
        .sorted(Comparator.comparing(partition -> partition.target().toString()))
        .toList();
  }
}
