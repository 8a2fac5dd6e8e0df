package acidcompactor.pool;

import java.io.IOException;
import java.util.OptionalLong;

/** One of a sequence of steps, whose slow part may be done ahead of time on another thread. */
public interface Step {
  /** The memory that {@link #prepare} and its result need; or nothing, if it cannot go ahead. */
  OptionalLong memory();

  /** Does the slow part, and returns the rest, which runs in order on the caller's thread. */
  Rest prepare() throws IOException;

  /** Does it all, when its turn has come and nobody has begun it. */
  default void run() throws IOException {
    prepare().run();
  }

  /** What is left of a step. */
  interface Rest {
    void run() throws IOException;
  }

  /** The slow part of a step. */
  interface Work {
    Rest prepare() throws IOException;
  }

  static Step of(long memory, Work work) {
    return of(OptionalLong.of(memory), work);
  }

  static Step inTurn(Rest work) {
    return of(OptionalLong.empty(), () -> work);
  }

  private static Step of(OptionalLong memory, Work work) {
    return new Step() {
      @Override
      public OptionalLong memory() {
        return memory;
      }

      @Override
      public Rest prepare() throws IOException {
        return work.prepare();
      }
    };
  }
}
