package acidcompactor.torture;

import java.io.IOException;
import java.util.List;
import java.util.Set;

/** A statement that changes rows, or fails to. */
record Write(Dml statement, Fate fate) implements Step {
  @Override
  public boolean fits(Model model) {
    return statement.fits(model)
        && (model.transactional || fate == Fate.COMMITS)
        && !hidesTheOnlyBase(model)
        && (fate != Fate.FAILS_IN_ITS_MOVES
            || statement.branches(model).stream().anyMatch(b -> b.partitions().size() > 1));
  }

  /** Hive 3.1 fails a query that finds a base, but none that its snapshot may read. */
  private boolean hidesTheOnlyBase(Model model) {
    boolean hidden =
        switch (fate) {
          case COMMITS -> !model.snapshots.isEmpty();
          case FAILS_TO_COMPILE -> false;
          // Only an insert-only table is written in place.
          case FAILS_IN_A_TASK, FAILS_IN_ITS_MOVES -> !model.isFullAcid();
          case ROLLS_BACK -> true;
        };
    return model.isHive3() && hidden && !model.withBase.containsAll(statement.overwritten());
  }

  @Override
  public void play(Player player, Model model) throws IOException {
    String sql = statement.sql(model, condition(model));
    switch (fate) {
      case COMMITS -> player.run(sql);
      case FAILS_TO_COMPILE, FAILS_IN_A_TASK -> player.fail(sql, fate.error());
      case FAILS_IN_ITS_MOVES -> {
        player.run("set hive.exec.max.dynamic.partitions=1");
        player.fail(sql, fate.error());
        player.run("set hive.exec.max.dynamic.partitions=1000");
      }
      case ROLLS_BACK -> player.fail("!abort " + sql, fate.error());
    }
  }

  private String condition(Model model) {
    return switch (fate) {
      case COMMITS, FAILS_IN_ITS_MOVES, ROLLS_BACK -> "";
      case FAILS_TO_COMPILE -> "no_such_column = 0";
      // At the last row, so that the others may have reached a file.
      case FAILS_IN_A_TASK -> "assert_true(k <> %d) is null".formatted(statement.lastKey(model));
    };
  }

  @Override
  public void applyTo(Model model) {
    List<Dml.Branch> branches = statement.branches(model);
    if (fate == Fate.COMMITS) {
      branches.forEach(branch -> branch.removed().forEach(model::remove));
      branches.forEach(branch -> branch.added().forEach(model::add));
      if (model.transactional) {
        model.withBase.addAll(statement.overwritten());
      }
    } else if (fate == Fate.FAILS_IN_ITS_MOVES) {
      for (Dml.Branch branch : branches) {
        Set<Integer> moved = branch.partitions();
        if (moved.size() == 1) {
          model.soleRecords.addAll(moved);
        }
      }
    }
  }
}
