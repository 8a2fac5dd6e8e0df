package acidcompactor.service;

import acidcompactor.metastore.Catalog;
import acidcompactor.metastore.Partition;
import acidcompactor.metastore.Table;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.CompactionException;
import java.io.IOException;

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
}
