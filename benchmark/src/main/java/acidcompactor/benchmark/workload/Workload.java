package acidcompactor.benchmark.workload;

import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import org.apache.hadoop.hive.metastore.api.CompactionType;
import org.apache.hadoop.hive.metastore.api.FieldSchema;

/** A table's history, and the compaction to time on it. docs/performance.md describes each. */
public enum Workload {
  APPEND("append", Purpose.TARGET, Workload::append),
  RECENT_CHURN("recent-churn", Purpose.TARGET, Workload::recentChurn),
  SCATTERED("scattered", Purpose.TARGET, scattered(6_000_000)),
  MANY_DELTAS("many-deltas", Purpose.TARGET, deltas(2_000)),
  MINOR("minor", Purpose.SHAPE, Workload::deltasAndUpdates),
  BUCKETED("8-buckets", Purpose.SHAPE, scattered(2_000_000)),
  WIDE("200-columns", Purpose.SHAPE, scattered(150_000)),
  APPEND_HDFS("append-hdfs", Purpose.HDFS, Workload::append),
  MANY_DELTAS_HDFS("many-deltas-hdfs", Purpose.HDFS, deltas(2_000)),
  SCATTERED_TENTH("scattered-tenth", Purpose.SCALE, scattered(600_000)),
  DELTAS_20K("20k-deltas", Purpose.SCALE, deltas(20_000)),
  DELETE_DELTAS_20K("20k-delete-deltas", Purpose.SCALE, deletes(200_000, 100_000, 20_000)),
  DELETES_20M("20m-deletes", Purpose.SCALE, deletes(21_000_000, 20_000_000, 10)),
  DELETES_20M_MINOR("20m-deletes-minor", Purpose.SCALE, deletes(21_000_000, 20_000_000, 10));

  private static final long BASE_ROWS = 6_000_000;
  private static final int DELETE_GROUPS = 10;
  private static final long SEED = 1;

  private final String label;
  private final Purpose purpose;

  @SuppressWarnings("ImmutableEnumChecker")
  private final History history;

  /** Why a workload is run, which decides who runs it. */
  public enum Purpose {
    /** It has a target against Hive. */
    TARGET,
    /** Another kind of table or compaction, beside Hive. */
    SHAPE,
    /** On a real HDFS of one data node, beside Hive. */
    HDFS,
    /** It shows what a small process can take. Hive does not run it. */
    SCALE
  }

  private interface History {
    void write(TableBuilder table, double scale) throws IOException;
  }

  Workload(String label, Purpose purpose, History history) {
    this.label = label;
    this.purpose = purpose;
    this.history = history;
  }

  private static void append(TableBuilder table, double scale) throws IOException {
    table.base(scaled(BASE_ROWS, scale), rowId -> OptionalInt.empty());
    for (int i = 0; i < 20; i++) {
      table.insert(scaled(10_000, scale), rowId -> OptionalInt.empty());
    }
  }

  private static void recentChurn(TableBuilder table, double scale) throws IOException {
    long rows = scaled(BASE_ROWS, scale);
    table.base(rows, atRandom(0.1, rows - rows / 20));
    churn(table);
  }

  private static void deltasAndUpdates(TableBuilder table, double scale) throws IOException {
    LongFunction<OptionalInt> fate = atRandom(0.01, 0);
    table.base(scaled(100_000, scale), fate);
    for (int i = 0; i < 20; i++) {
      table.insert(scaled(50_000, scale), fate);
    }
    churn(table);
  }

  private static void churn(TableBuilder table) throws IOException {
    for (int group = 0; group < DELETE_GROUPS; group += 2) {
      table.delete(group);
      table.update(group + 1);
    }
  }

  private static History scattered(long rows) {
    return (table, scale) -> {
      table.base(scaled(rows, scale), atRandom(0.01, 0));
      for (int group = 0; group < DELETE_GROUPS; group++) {
        table.delete(group);
      }
    };
  }

  private static History deltas(int count) {
    return (table, scale) -> {
      for (long i = Math.max(2, scaled(count, scale)); i > 0; i--) {
        table.insert(100, rowId -> OptionalInt.empty());
      }
    };
  }

  /** The deletes take turns, so that every one spans the whole range. */
  private static History deletes(long rows, long deleted, int statements) {
    return (table, scale) -> {
      long groups = Math.max(2, scaled(statements, scale));
      table.base(
          scaled(rows, scale),
          rowId ->
              rowId < scaled(deleted, scale)
                  ? OptionalInt.of((int) (rowId % groups))
                  : OptionalInt.empty());
      for (int group = 0; group < groups; group++) {
        table.delete(group);
      }
    };
  }

  public String label() {
    return label;
  }

  public Purpose purpose() {
    return purpose;
  }

  public CompactionType type() {
    return this == MINOR || this == DELETES_20M_MINOR ? CompactionType.MINOR : CompactionType.MAJOR;
  }

  public int buckets() {
    return this == BUCKETED ? 8 : 1;
  }

  public List<FieldSchema> columns() {
    return LineItems.columns(
        switch (files()) {
          case WIDE -> 200;
          case DELETES_20M -> 1;
          default -> LineItems.WIDTH;
        });
  }

  /** The workload whose files this one uses. */
  Workload files() {
    return switch (this) {
      case DELETES_20M_MINOR -> DELETES_20M;
      case APPEND_HDFS -> APPEND;
      case MANY_DELTAS_HDFS -> MANY_DELTAS;
      default -> this;
    };
  }

  void write(TableBuilder table, double scale) throws IOException {
    history.write(table, scale);
  }

  private static long scaled(long count, double scale) {
    return Math.max(1, Math.round(count * scale));
  }

  /** Dooms a share of the rows from {@code firstRowId} on, spread evenly over the groups. */
  private static LongFunction<OptionalInt> atRandom(double share, long firstRowId) {
    SplittableRandom random = new SplittableRandom(SEED);
    return rowId ->
        rowId >= firstRowId && random.nextDouble() < share
            ? OptionalInt.of(random.nextInt(DELETE_GROUPS))
            : OptionalInt.empty();
  }
}
