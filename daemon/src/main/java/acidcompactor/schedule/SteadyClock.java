package acidcompactor.schedule;

import java.time.Instant;
import java.time.InstantSource;

/** A clock for measuring waits. It goes on evenly, whatever is done to the system's. */
public final class SteadyClock implements InstantSource {
  private final Instant origin = Instant.now();
  private final long originNanos = System.nanoTime();

  @Override
  public Instant instant() {
    return origin.plusNanos(System.nanoTime() - originNanos);
  }
}
