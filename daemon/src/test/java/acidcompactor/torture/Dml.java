package acidcompactor.torture;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A statement that changes rows: its text, and what it means. */
sealed interface Dml {
  /** The statement, with one more condition on the column k of its input unless that is empty. */
  String sql(Model model, String condition);

  List<Branch> branches(Model model);

  default boolean fits(Model model) {
    return model.isFullAcid() && branches(model).stream().anyMatch(b -> b.rows().count() > 0);
  }

  /** The partitions in which it writes a base. */
  default Set<Integer> overwritten() {
    return Set.of();
  }

  /** The highest key in its input. */
  default int lastKey(Model model) {
    return branches(model).stream().flatMap(Branch::rows).mapToInt(Row::key).max().orElseThrow();
  }

  /** What one clause of a statement does. */
  record Branch(List<Row> removed, List<Row> added) {
    Stream<Row> rows() {
      return Stream.concat(removed.stream(), added.stream());
    }

    Set<Integer> partitions() {
      return rows().map(Row::partition).collect(toSet());
    }
  }

  /** A row to insert. Its other columns follow from its key. */
  record NewRow(int key, int partition) {}

  /**
   * An insert, or an overwrite of the partitions that it has rows for.
   *
   * @param dynamic whether Hive is left to find the partition even if there is only one
   */
  record Insert(List<NewRow> rows, boolean overwrite, boolean dynamic) implements Dml {
    @Override
    public boolean fits(Model model) {
      return true;
    }

    @Override
    public String sql(Model model, String condition) {
      return clause(model) + " from " + source(rows, condition);
    }

    private String clause(Model model) {
      return "insert %s table %s select %s"
          .formatted(
              overwrite ? "overwrite" : "into",
              target(model),
              columns(model, findsPartitions(model)));
    }

    private String target(Model model) {
      return findsPartitions(model)
          ? "t partition (p)"
          : model.shape.target(rows.get(0).partition());
    }

    private boolean findsPartitions(Model model) {
      return model.shape.partitioned() && (dynamic || partitions().size() > 1);
    }

    private Set<Integer> partitions() {
      return rows.stream().map(NewRow::partition).collect(toSet());
    }

    @Override
    public List<Branch> branches(Model model) {
      return List.of(new Branch(model.inPartitions(overwritten()), inserted(model, rows)));
    }

    @Override
    public Set<Integer> overwritten() {
      return overwrite ? partitions() : Set.of();
    }
  }

  record MultiInsert(List<Insert> inserts) implements Dml {
    @Override
    public boolean fits(Model model) {
      // Hive refuses to write twice to the same table, or to the same named partition.
      List<String> named =
          inserts.stream()
              .filter(insert -> !insert.findsPartitions(model))
              .map(insert -> insert.target(model))
              .toList();
      return model.transactional && Set.copyOf(named).size() == named.size();
    }

    @Override
    public String sql(Model model, String condition) {
      return "from "
          + source(inserts.stream().flatMap(insert -> insert.rows().stream()).toList(), condition)
          + inserts.stream()
              .map(insert -> " " + insert.clause(model) + " where s.k" + in(keys(insert.rows())))
              .collect(joining());
    }

    @Override
    public List<Branch> branches(Model model) {
      return inserts.stream().flatMap(insert -> insert.branches(model).stream()).toList();
    }
  }

  record Update(List<Integer> keys, int value) implements Dml {
    @Override
    public String sql(Model model, String condition) {
      return "update t set " + model.valueColumn + " = " + value + where(keys, condition);
    }

    @Override
    public List<Branch> branches(Model model) {
      List<Row> old = model.withKeys(keys);
      return List.of(new Branch(old, old.stream().map(row -> row.withValue(value)).toList()));
    }
  }

  record Delete(List<Integer> keys) implements Dml {
    @Override
    public String sql(Model model, String condition) {
      return "delete from t" + where(keys, condition);
    }

    @Override
    public List<Branch> branches(Model model) {
      return List.of(new Branch(model.withKeys(keys), List.of()));
    }
  }

  /** A clause that has no keys is left out. */
  record Merge(Update update, Delete delete, List<NewRow> inserts) implements Dml {
    @Override
    public String sql(Model model, String condition) {
      Stream<NewRow> matching =
          Stream.concat(update.keys().stream(), delete.keys().stream())
              .map(key -> new NewRow(key, 0));
      return "merge into t using "
          + source(Stream.concat(matching, inserts.stream()).toList(), condition)
          + " on t.k = s.k"
          + when(
              "matched", update.keys(), "update set " + model.valueColumn + " = " + update.value())
          + when("matched", delete.keys(), "delete")
          + when(
              "not matched",
              keys(inserts),
              "insert values (" + columns(model, model.shape.partitioned()) + ")");
    }

    private static String when(String match, List<Integer> keys, String action) {
      return keys.isEmpty() ? "" : " when " + match + " and s.k" + in(keys) + " then " + action;
    }

    @Override
    public List<Branch> branches(Model model) {
      return List.of(
          update.branches(model).get(0),
          delete.branches(model).get(0),
          new Branch(List.of(), inserted(model, inserts)));
    }
  }

  private static List<Row> inserted(Model model, List<NewRow> rows) {
    return rows.stream()
        .map(row -> new Row(row.key(), row.partition(), -row.key(), model.addedColumns))
        .toList();
  }

  private static String columns(Model model, boolean withPartition) {
    return "s.k, -s.k"
        + IntStream.rangeClosed(1, model.addedColumns)
            .mapToObj(", concat('c%d-', s.k)"::formatted)
            .collect(joining())
        + (withPartition ? ", s.q" : "");
  }

  /** The rows as a table s, with the key in k and the partition in q. */
  private static String source(List<NewRow> rows, String condition) {
    String values = rows.stream().map(r -> r.key() + "," + r.partition()).collect(joining(", "));
    String all = "(select stack(%d, %s) as (k, q)) s".formatted(rows.size(), values);
    return condition.isEmpty() ? all : "(select * from " + all + " where " + condition + ") s";
  }

  private static String where(List<Integer> keys, String condition) {
    return " where k" + in(keys) + (condition.isEmpty() ? "" : " and " + condition);
  }

  private static List<Integer> keys(List<NewRow> rows) {
    return rows.stream().map(NewRow::key).toList();
  }

  private static String in(List<Integer> keys) {
    return keys.stream().map(Object::toString).collect(joining(", ", " in (", ")"));
  }
}
