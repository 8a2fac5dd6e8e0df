package acidcompactor.service;

import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Target;
import java.io.IOException;
import java.util.OptionalLong;

/** Keeps the failure of one table, partition or entry from stopping work on the others. */
public final class Isolation {
  private Isolation() {}

  /** Hears of a failure, under the same log context as the step. */
  public interface Handler {
    void failed(Exception failure) throws IOException;
  }

  /** Returns whether the step succeeded. An outage is thrown, since all the rest would fail too. */
  public static boolean attempt(Loop.Step step, Handler handler) throws IOException {
    try {
      step.run();
      return true;
    } catch (IOException | RuntimeException e) {
      if (e instanceof MetastoreException failure && failure.isOutage()) {
        throw failure;
      }
      handler.failed(e);
      return false;
    }
  }

  public static boolean attempt(Target target, Loop.Step step, Handler handler) throws IOException {
    return LogContext.of(target, OptionalLong.empty(), () -> attempt(step, handler));
  }

  public static boolean attempt(QueueEntry entry, Loop.Step step, Handler handler)
      throws IOException {
    return LogContext.of(entry.target(), OptionalLong.of(entry.id()), () -> attempt(step, handler));
  }
}
