package acidcompactor.metastore;

import java.util.Locale;

/** A table's name, in lower case as the metastore keeps it. */
public record TableName(String database, String table) {
  public TableName {
    database = database.toLowerCase(Locale.ROOT);
    table = table.toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return database + "." + table;
  }
}
