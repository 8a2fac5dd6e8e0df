package acidcompactor.torture;

import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;

/** One thing that happens to the table. */
interface Step {
  /**
   * Whether it can come next. The player skips a step that cannot, so that the shrinker is free to
   * drop any other, and never ends up at a fault of Hive's own.
   */
  boolean fits(Model model);

  /** Does it in Hive. The model is still as it was before. */
  void play(Player player, Model model) throws IOException;

  /** Does it in the model. */
  default void applyTo(Model model) {}

  /** Asks for a compaction, as a user of Hive does. */
  record Request(int partition, String type) implements Step {
    @Override
    public boolean fits(Model model) {
      return model.transactional && model.partitions.contains(partition);
    }

    @Override
    public void play(Player player, Model model) throws IOException {
      player.request("alter table %s compact '%s'".formatted(model.shape.target(partition), type));
    }
  }

  /**
   * One pass of a daemon.
   *
   * @param sweepsAborts whether every abort is overdue
   * @param killedAt the step at which it dies, if it gets so far
   */
  record Pass(List<String> roles, boolean sweepsAborts, OptionalInt killedAt) implements Step {
    static final List<String> ALL_ROLES = List.of("initiator", "worker", "cleaner");

    @Override
    public boolean fits(Model model) {
      return true;
    }

    @Override
    public void play(Player player, Model model) throws IOException {
      player.pass(this);
    }
  }

  /** A query takes its snapshot. */
  record OpenReader() implements Step {
    @Override
    public boolean fits(Model model) {
      return model.transactional && model.snapshots.size() < 2;
    }

    @Override
    public void play(Player player, Model model) throws IOException {
      player.openReader();
    }

    @Override
    public void applyTo(Model model) {
      model.snapshots.add(model.lines());
    }
  }

  /** The oldest open query reads its files. */
  record FinishReader() implements Step {
    @Override
    public boolean fits(Model model) {
      return !model.snapshots.isEmpty();
    }

    @Override
    public void play(Player player, Model model) throws IOException {
      player.finishReader(model.snapshots.element());
    }

    @Override
    public void applyTo(Model model) {
      model.snapshots.remove();
    }
  }
}
