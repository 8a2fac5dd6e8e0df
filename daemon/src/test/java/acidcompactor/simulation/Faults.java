package acidcompactor.simulation;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** Counts a daemon's steps, on the file system and in the metastore, and spoils one of them. */
final class Faults {
  /** What happens at that step. */
  enum Kind {
    /** The process dies before it. */
    CRASH,
    /** It fails, and has no effect. */
    ERROR,
    /** It takes effect, and then reports a failure. */
    LOST_REPLY,
    /** The process sleeps through every time-out, and then carries on. */
    PAUSE,
    /** The same, but it dies within a few steps, before it can undo what it did on waking. */
    PAUSE_AND_CRASH
  }

  /** Unwinds a dead process. Every step that it tries on the way fails too. */
  static final class Killed extends Error {
    private static final long serialVersionUID = 1L;
  }

  interface Meanwhile {
    void run() throws IOException;
  }

  private final Kind kind;
  private final int target;
  private final Meanwhile pause;
  private final List<String> steps = new ArrayList<>();
  private boolean armed = true;
  private boolean dead;
  private String struck = "";
  private String diedAt = "";

  Faults(Kind kind, int target, Meanwhile pause) {
    this.kind = kind;
    this.target = target;
    this.pause = pause;
  }

  /** Takes one step. */
  Object around(String name, Callable<Object> step, Supplier<IOException> failure)
      throws Exception {
    boolean counts = armed && !dead;
    if (counts) {
      steps.add(name);
    }
    if (counts && steps.size() - 1 == target) {
      struck = name;
      switch (kind) {
        case CRASH -> dead = true;
        case ERROR -> throw failure.get();
        case PAUSE, PAUSE_AND_CRASH -> pause.run();
        case LOST_REPLY -> {
          step.call();
          throw failure.get();
        }
      }
    }
    if (counts
        && kind == Kind.PAUSE_AND_CRASH
        && !struck.isEmpty()
        && steps.size() == target + 2 + target % 3) {
      dead = true;
      diedAt = name;
    }
    if (dead) {
      throw new Killed();
    }
    return step.call();
  }

  /** Whether the step that it spoilt, or at which the process died, was a delete. */
  boolean struckADelete() {
    return struck.startsWith("delete") || diedAt.startsWith("delete");
  }

  boolean diedOnWaking() {
    return !diedAt.isEmpty();
  }

  void disarm() {
    armed = false;
  }

  void restart() {
    dead = false;
  }

  List<String> steps() {
    return steps;
  }

  /** A step's name without the ids in it. */
  static String sortOf(String step) {
    return step.replaceAll("_?\\d.*", "");
  }

  @Override
  public String toString() {
    return kind + " at step " + target + " (" + struck + ")";
  }
}
