package acidcompactor.sandbox.server;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.DefaultMetaStoreFilterHookImpl;
import org.apache.hadoop.hive.metastore.MetaStorePreEventListener;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.events.PreEventContext;
import org.apache.hadoop.hive.metastore.events.PreReadTableEvent;

/**
 * Stands in for an authorizer, as {@code metastore.filter.hook}. It hides the tables named {@code
 * hidden*}, and fails to list the databases named {@code unlistable*}. It does so only while the
 * warehouse holds a file {@code _restricted}, so that they can be filled and dropped.
 */
public final class RestrictingFilter extends DefaultMetaStoreFilterHookImpl {
  private final Path marker;

  public RestrictingFilter(Configuration conf) {
    super(conf);
    String warehouse = conf.get("hive.metastore.warehouse.dir");
    marker = Path.of(new org.apache.hadoop.fs.Path(warehouse).toUri().getPath(), "_restricted");
  }

  private boolean hides(String table) {
    return table.startsWith("hidden") && Files.exists(marker);
  }

  /** The metastore also filters its compactions and a table's partitions through this. */
  @Override
  public List<String> filterTableNames(String catalog, String database, List<String> tables)
      throws MetaException {
    if (database.startsWith("unlistable") && Files.exists(marker)) {
      throw new MetaException("The policies of " + database + " cannot be read");
    }
    return tables.stream().filter(table -> !hides(table)).toList();
  }

  @Override
  public List<Table> filterTables(List<Table> tables) {
    return tables.stream().filter(table -> !hides(table.getTableName())).toList();
  }

  /** For {@code metastore.pre.event.listeners}, as {@code get_table} passes through no filter. */
  public static final class Reads extends MetaStorePreEventListener {
    private final RestrictingFilter filter;

    public Reads(Configuration conf) {
      super(conf);
      filter = new RestrictingFilter(conf);
    }

    @Override
    public void onEvent(PreEventContext event) throws MetaException {
      if (event instanceof PreReadTableEvent read && filter.hides(read.getTable().getTableName())) {
        throw new MetaException("Permission denied on " + read.getTable().getTableName());
      }
    }
  }
}
