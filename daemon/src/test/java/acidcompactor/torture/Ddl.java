package acidcompactor.torture;

import java.io.IOException;
import java.util.List;
import java.util.Set;

/** A statement that changes the table, its partitions or its columns. */
sealed interface Ddl extends Step {
  String sql(Model model);

  @Override
  default void play(Player player, Model model) throws IOException {
    player.run(sql(model));
  }

  /**
   * Whether Hive may delete or move a partition's files. It does so at once, and only a lock would
   * hold it off, which a query that has merely compiled does not have.
   */
  private static boolean mayTakeAway(int partition, Model model) {
    return model.partitions.contains(partition) && model.snapshots.isEmpty();
  }

  private static String cascade(Model model) {
    return model.shape.partitioned() ? " cascade" : "";
  }

  record Convert() implements Ddl {
    @Override
    public boolean fits(Model model) {
      return !model.transactional;
    }

    @Override
    public String sql(Model model) {
      return "alter table t set tblproperties ('transactional'='true')";
    }

    @Override
    public void applyTo(Model model) {
      model.transactional = true;
    }
  }

  record Truncate(int partition) implements Ddl {
    @Override
    public boolean fits(Model model) {
      // Hive 4 only adds an empty base.
      return model.transactional && !model.isHive3()
          ? model.partitions.contains(partition)
          : mayTakeAway(partition, model);
    }

    @Override
    public String sql(Model model) {
      return "truncate table " + model.shape.target(partition);
    }

    @Override
    public void applyTo(Model model) {
      model.empty(partition);
    }
  }

  record AddPartition(int partition) implements Ddl {
    @Override
    public boolean fits(Model model) {
      return model.shape.partitioned() && !model.partitions.contains(partition);
    }

    @Override
    public String sql(Model model) {
      return "alter table t add if not exists partition (p=" + partition + ")";
    }

    @Override
    public void applyTo(Model model) {
      model.partitions.add(partition);
    }
  }

  record DropPartition(int partition) implements Ddl {
    @Override
    public boolean fits(Model model) {
      // HMS 4 drops a partition's TXN_COMPONENTS rows with it. If an abort has no other, HMS
      // forgets it unasked, and its files in the other partitions count as committed.
      return model.shape.partitioned()
          && mayTakeAway(partition, model)
          && (model.isHive3() || !model.soleRecords.contains(partition));
    }

    @Override
    public String sql(Model model) {
      return "alter table t drop partition (p=" + partition + ")";
    }

    @Override
    public void applyTo(Model model) {
      model.empty(partition);
      model.partitions.remove(partition);
    }
  }

  /** The new value is one that no step has used, as Hive refuses a directory that exists. */
  record RenamePartition(int from, int to) implements Ddl {
    @Override
    public boolean fits(Model model) {
      return model.shape.partitioned() && mayTakeAway(from, model);
    }

    @Override
    public String sql(Model model) {
      return "alter table %s rename to partition (p=%d)".formatted(model.shape.target(from), to);
    }

    @Override
    public void applyTo(Model model) {
      model.inPartitions(Set.of(from)).forEach(row -> model.add(row.movedTo(to)));
      for (Set<Integer> names : List.of(model.partitions, model.soleRecords, model.withBase)) {
        if (names.remove(from)) {
          names.add(to);
        }
      }
    }
  }

  record AddColumn() implements Ddl {
    @Override
    public boolean fits(Model model) {
      return true;
    }

    @Override
    public String sql(Model model) {
      return "alter table t add columns (c%d string)%s"
          .formatted(model.addedColumns + 1, cascade(model));
    }

    @Override
    public void applyTo(Model model) {
      model.addedColumns++;
    }
  }

  record WidenColumn() implements Ddl {
    @Override
    public boolean fits(Model model) {
      return model.valueType.equals("int");
    }

    @Override
    public String sql(Model model) {
      return "alter table t change %1$s %1$s bigint%2$s"
          .formatted(model.valueColumn, cascade(model));
    }

    @Override
    public void applyTo(Model model) {
      model.valueType = "bigint";
    }
  }

  record RenameColumn() implements Ddl {
    @Override
    public boolean fits(Model model) {
      // Where Hive matches columns by name, it reads the old values as null.
      return switch (model.shape.format()) {
        case "parquet" -> false;
        case "orc" -> !model.isHive3();
        default -> true;
      };
    }

    @Override
    public String sql(Model model) {
      return "alter table t change %1$s %1$sv %2$s%3$s"
          .formatted(model.valueColumn, model.valueType, cascade(model));
    }

    @Override
    public void applyTo(Model model) {
      model.valueColumn += "v";
    }
  }
}
