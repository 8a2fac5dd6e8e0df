package acidcompactor.torture;

import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts a daemon's steps. From the chosen one on they all fail, its tidying up included. */
final class KillSwitch implements Runnable {
  /** Unwinds a dead process. */
  static final class Killed extends Error {
    private static final long serialVersionUID = 1L;
  }

  private final int fatalStep;
  private final AtomicInteger steps = new AtomicInteger();

  KillSwitch(OptionalInt fatalStep) {
    this.fatalStep = fatalStep.orElse(Integer.MAX_VALUE);
  }

  @Override
  public void run() {
    if (steps.getAndIncrement() >= fatalStep) {
      throw new Killed();
    }
  }
}
