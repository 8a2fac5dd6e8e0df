package acidcompactor.service;

import acidcompactor.metastore.Catalog;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Partition;
import acidcompactor.metastore.Table;
import acidcompactor.metastore.TableName;
import acidcompactor.storage.Location;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.fs.permission.FsAction;

/**
 * What a walk through the catalogue shows about the transactional tables that the settings include.
 *
 * @param denials why we cannot write to some of them
 * @param pools the pools that they name, each with one such table
 */
public record TableReview(int tables, List<String> denials, Map<String, TableName> pools) {

  public static TableReview take(Services services) throws MetastoreException {
    Catalog catalog = services.metastore().catalog();
    int count = 0;
    List<String> denials = new ArrayList<>();
    Map<String, TableName> pools = new TreeMap<>();
    for (String database : catalog.databases()) {
      Map<String, String> properties = catalog.databaseProperties(database);
      for (TableName name : catalog.managedTables(database)) {
        Optional<Table> table =
            services.config().includes(name.toString())
                ? catalog.table(name).filter(found -> found.kind().isPresent())
                : Optional.empty();
        if (table.isPresent()) {
          count++;
          new TablePolicy(
                  services.config(), services.metastore().features(), table.get(), properties)
              .pool()
              .ifPresent(pool -> pools.putIfAbsent(pool, name));
          denial(services, table.get()).ifPresent(denials::add);
        }
      }
    }
    return new TableReview(count, denials, pools);
  }

  private static Optional<String> denial(Services services, Table table) {
    try {
      Location location = services.locate(Partition.wholeOf(table));
      location.fs().access(location.path(), FsAction.ALL);
      return Optional.empty();
    } catch (FileNotFoundException nothingWrittenYet) {
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(table.name() + ": " + Messages.of(e));
    }
  }
}
