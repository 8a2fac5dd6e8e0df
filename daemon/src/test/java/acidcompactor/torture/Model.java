package acidcompactor.torture;

import acidcompactor.sandbox.HiveVersion;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the table must hold. It knows nothing of files, write ids or compaction. */
final class Model {
  final Shape shape;
  final HiveVersion hive;
  final SortedMap<Integer, Row> rows = new TreeMap<>();

  /** Those that are certain to exist. A failed statement may have created others. */
  final SortedSet<Integer> partitions = new TreeSet<>();

  /** The partitions that may hold HMS's only record of an abort that has files elsewhere. */
  final SortedSet<Integer> soleRecords = new TreeSet<>();

  /** The partitions that are certain to have a base. */
  final SortedSet<Integer> withBase = new TreeSet<>();

  /** What each open reader must get, oldest first. */
  final Deque<List<String>> snapshots = new ArrayDeque<>();

  boolean transactional;
  String valueColumn = "v";
  String valueType = "int";
  int addedColumns;

  Model(Shape shape, HiveVersion hive) {
    this.shape = shape;
    this.hive = hive;
    transactional = shape.kind() != Shape.Kind.CONVERTED;
    if (!shape.partitioned()) {
      partitions.add(0);
    }
  }

  boolean isHive3() {
    return hive == HiveVersion.HIVE_3_1;
  }

  boolean isFullAcid() {
    return transactional && shape.kind() != Shape.Kind.INSERT_ONLY;
  }

  List<Row> withKeys(Collection<Integer> keys) {
    return rows.values().stream().filter(row -> keys.contains(row.key())).toList();
  }

  List<Row> inPartitions(Collection<Integer> wanted) {
    return rows.values().stream().filter(row -> wanted.contains(row.partition())).toList();
  }

  void add(Row row) {
    rows.put(row.key(), row);
    partitions.add(row.partition());
  }

  void remove(Row row) {
    rows.remove(row.key());
  }

  void empty(int partition) {
    inPartitions(List.of(partition)).forEach(this::remove);
    withBase.remove(partition);
  }

  /** The sorted result of {@code select *}. */
  List<String> lines() {
    return rows.values().stream().map(this::line).sorted().toList();
  }

  private String line(Row row) {
    List<Object> fields = new ArrayList<>(List.of(row.key(), row.value()));
    for (int column = 1; column <= addedColumns; column++) {
      fields.add(column <= row.addedColumns() ? "c" + column + "-" + row.key() : "NULL");
    }
    if (shape.partitioned()) {
      fields.add(row.partition());
    }
    return String.join("\t", fields.stream().map(Object::toString).toList());
  }
}
