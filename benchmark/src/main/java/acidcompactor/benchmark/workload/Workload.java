package acidcompactor.benchmark.workload;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.CompactionType;
import org.apache.hadoop.hive.metastore.api.FieldSchema;

/** A table's history, and the compaction to time on it. To add one, add a constant. */
public enum Workload {
  /** A base of 6 million rows and 20 deltas of 10,000. */
  APPEND("append", CompactionType.MAJOR) {
    @Override
    void write(TableBuilder table, double scale) throws IOException {
      table.base(scaled(BASE_ROWS, scale), rowId -> OptionalInt.empty());
      for (int i = 0; i < 20; i++) {
        table.insert(scaled(10_000, scale));
      }
    }
  },

  /** That base, with a tenth of its newest 5% removed by five deletes and five updates. */
  RECENT_CHURN("recent-churn", CompactionType.MAJOR) {
    @Override
    void write(TableBuilder table, double scale) throws IOException {
      long rows = scaled(BASE_ROWS, scale);
      table.base(rows, atRandom(0.1, rows - rows / 20));
      for (int group = 0; group < DELETE_GROUPS; group += 2) {
        table.delete(group);
        table.update(group + 1);
      }
    }
  },

  /** That base, with 1% of its rows removed uniformly by ten deletes. */
  SCATTERED("scattered", CompactionType.MAJOR) {
    @Override
    void write(TableBuilder table, double scale) throws IOException {
      table.base(scaled(BASE_ROWS, scale), atRandom(0.01, 0));
      for (int group = 0; group < DELETE_GROUPS; group++) {
        table.delete(group);
      }
    }
  },

  /** 2,000 deltas of 100 rows and no base. */
  MANY_DELTAS("many-deltas", CompactionType.MAJOR) {
    @Override
    void write(TableBuilder table, double scale) throws IOException {
      for (long i = Math.max(2, scaled(2_000, scale)); i > 0; i--) {
        table.insert(100);
      }
    }
  };

  private static final long BASE_ROWS = 6_000_000;
  private static final int DELETE_GROUPS = 10;
  private static final long SEED = 1;

  private final String label;
  private final CompactionType type;

  Workload(String label, CompactionType type) {
    this.label = label;
    this.type = type;
  }

  public static Optional<Workload> parse(String label) {
    return Stream.of(values()).filter(workload -> workload.label.equals(label)).findFirst();
  }

  public String label() {
    return label;
  }

  public CompactionType type() {
    return type;
  }

  public List<FieldSchema> columns() {
    return LineItems.COLUMNS;
  }

  /** An endless, repeatable supply of rows that match {@link #columns}. */
  RowSource rows(double scale) {
    return new LineItems(scale);
  }

  abstract void write(TableBuilder table, double scale) throws IOException;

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
