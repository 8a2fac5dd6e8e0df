package acidcompactor.run;

import acidcompactor.insertonly.FileLayout;
import acidcompactor.insertonly.TextRows;
import acidcompactor.model.Listing;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TableKind;
import acidcompactor.orc.OrcProperties;
import acidcompactor.plan.DirectorySelector;
import acidcompactor.plan.Selection;
import java.util.Map;
import java.util.Optional;
import org.apache.orc.TypeDescription;

/** What a table's files hold, and how they are to be written. */
public sealed interface TableFormat {
  /** Whether Hive reads the loose files of an insert-only table. By default it does not. */
  String READS_ORIGINALS = "hive.mm.allow.originals";

  TableKind kind();

  /** Without partition columns. They are taken from the files if absent. */
  Optional<TypeDescription> columns();

  /** The table's, over the site's defaults. */
  Map<String, String> properties();

  /** Whether a site's setting is a default for tables' files. */
  static boolean isFormatProperty(String key) {
    return OrcProperties.isRelevant(key)
        || TextRows.isProperty(key)
        || key.startsWith("parquet.")
        || key.equals(READS_ORIGINALS);
  }

  /** What a snapshot reads of a table with these properties. */
  static Selection select(
      Listing listing, Snapshot snapshot, TableKind kind, Map<String, String> properties) {
    Selection selection = DirectorySelector.select(listing, snapshot, kind);
    return kind == TableKind.INSERT_ONLY
            && Boolean.parseBoolean(properties.getOrDefault(READS_ORIGINALS, "").strip())
        ? selection.withLooseFilesAsOriginals()
        : selection;
  }

  /** A table of ORC event files. */
  record FullAcid(Optional<TypeDescription> columns, Map<String, String> properties)
      implements TableFormat {
    @Override
    public TableKind kind() {
      return TableKind.FULL_ACID;
    }
  }

  /** A table of ordinary files. */
  record InsertOnly(FileLayout layout) implements TableFormat {
    @Override
    public TableKind kind() {
      return TableKind.INSERT_ONLY;
    }

    @Override
    public Optional<TypeDescription> columns() {
      return layout.columns();
    }

    @Override
    public Map<String, String> properties() {
      return layout.properties();
    }
  }
}
