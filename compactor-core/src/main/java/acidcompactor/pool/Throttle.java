package acidcompactor.pool;

import acidcompactor.model.CompactionException;
import acidcompactor.model.Progress;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/** A limit on bytes a second, which all that use it share. Idle time earns no burst. */
public final class Throttle {
  public static final Throttle NONE = new Throttle(() -> 0);

  private static final long LONGEST_NAP = TimeUnit.MILLISECONDS.toNanos(100);

  private final LongSupplier limit;
  private final LongSupplier clock;
  private final LongConsumer sleep;
  private long paidUntil;

  /** A limit of 0 is none. It may change at any time. */
  public Throttle(LongSupplier bytesPerSecond) {
    this(bytesPerSecond, System::nanoTime, LockSupport::parkNanos);
  }

  /** The same by another clock, in nanoseconds. */
  public Throttle(LongSupplier bytesPerSecond, LongSupplier clock, LongConsumer sleep) {
    this.limit = bytesPerSecond;
    this.clock = clock;
    this.sleep = sleep;
    this.paidUntil = clock.getAsLong();
  }

  public boolean isOn() {
    return limit.getAsLong() > 0;
  }

  /** Waits for the turn of these bytes. Waiting counts as progress, and can be cancelled. */
  public void pass(long bytes, Progress progress) throws CompactionException {
    long turn = book(bytes);
    for (long left = turn - clock.getAsLong(); left > 0; left = turn - clock.getAsLong()) {
      progress.advance(0);
      sleep.accept(Math.min(left, LONGEST_NAP));
    }
  }

  private synchronized long book(long bytes) {
    long now = clock.getAsLong();
    long rate = limit.getAsLong();
    long turn = rate > 0 && paidUntil - now > 0 ? paidUntil : now;
    paidUntil = turn + (rate > 0 ? (long) (1e9 * bytes / rate) : 0);
    return turn;
  }
}
