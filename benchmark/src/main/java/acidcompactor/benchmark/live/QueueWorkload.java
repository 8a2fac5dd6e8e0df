package acidcompactor.benchmark.live;

import java.util.List;
import java.util.stream.IntStream;

/** Major compactions that are timed from the request until they are ready for cleaning. */
public enum QueueWorkload {
  SMALL_TABLE("small-table", "orc", 1),
  SMALL_TABLES("20-small-tables", "orc", 20),
  INSERT_ONLY_ORC("insert-only-orc", "orc", 1),
  INSERT_ONLY_PARQUET("insert-only-parquet", "parquet", 1);

  private final String label;
  private final String format;
  private final int tables;

  QueueWorkload(String label, String format, int tables) {
    this.label = label;
    this.format = format;
    this.tables = tables;
  }

  public String label() {
    return label;
  }

  int tables(double scale) {
    return (int) Math.max(1, Math.round(tables * Math.min(1, scale)));
  }

  boolean isSmall() {
    return this == SMALL_TABLE || this == SMALL_TABLES;
  }

  String storage() {
    return "stored as %s tblproperties ('transactional'='true', 'transactional_properties'='%s')"
        .formatted(format, isSmall() ? "default" : "insert_only");
  }

  /** The rows of each insert. */
  List<Long> writes(double scale) {
    int count = (int) Math.max(2, Math.round((isSmall() ? 10 : 21) * Math.min(1, scale)));
    return IntStream.range(0, count)
        .mapToObj(
            i -> isSmall() ? 10 : Math.max(1, Math.round((i == 0 ? 1_000_000 : 10_000) * scale)))
        .toList();
  }

  /** Its answer changes if any row does. */
  String check(String table) {
    return (isSmall() ? "select ROW__ID, * from " : "select count(*), sum(hash(*)) from ") + table;
  }
}
