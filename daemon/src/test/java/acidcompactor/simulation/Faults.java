package acidcompactor.simulation;

import java.io.IOException;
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
    PAUSE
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
  private int steps;
  private boolean armed = true;
  private boolean dead;
  private String struck = "";

  Faults(Kind kind, int target, Meanwhile pause) {
    this.kind = kind;
    this.target = target;
    this.pause = pause;
  }

  /** Takes one step. */
  Object around(String name, Callable<Object> step, Supplier<IOException> failure)
      throws Exception {
    if (armed && !dead && steps++ == target) {
      struck = name;
      switch (kind) {
        case CRASH -> dead = true;
        case ERROR -> throw failure.get();
        case PAUSE -> pause.run();
        case LOST_REPLY -> {
          step.call();
          throw failure.get();
        }
      }
    }
    if (dead) {
      throw new Killed();
    }
    return step.call();
  }

  void disarm() {
    armed = false;
  }

  void restart() {
    dead = false;
  }

  int steps() {
    return steps;
  }

  @Override
  public String toString() {
    return kind + " at step " + target + " (" + struck + ")";
  }
}
