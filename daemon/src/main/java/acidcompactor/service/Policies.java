package acidcompactor.service;

import acidcompactor.config.Config;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Table;
import java.util.Map;

/** Gives each table its policy, from the site's settings as they are now. */
public record Policies(Config config, Metastore metastore) {
  public TablePolicy of(Table table) throws MetastoreException {
    return of(table, metastore.catalog().databaseProperties(table.name().database()));
  }

  public TablePolicy of(Table table, Map<String, String> database) throws MetastoreException {
    return new TablePolicy(config, metastore.features(), table, database);
  }
}
