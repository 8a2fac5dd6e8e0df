package acidcompactor.metastore;

import java.util.Locale;

/** A table's name, in lower case as the metastore keeps it. */
public record TableName(String database, String table) {
  public TableName {
    database = database.toLowerCase(Locale.ROOT);
    table = table.toLowerCase(Locale.ROOT);
  }

  /** Reads {@code db.table}, or a table of the default database. */
  public static TableName parse(String text) {
    String[] parts = text.replace("`", "").strip().split("\\.", 2);
    return parts.length == 2
        ? new TableName(parts[0], parts[1])
        : new TableName("default", parts[0]);
  }

  @Override
  public String toString() {
    return database + "." + table;
  }
}
