package acidcompactor.metrics;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What this process compacted in each of the last minutes. */
public final class Throughput {
  private static final int MINUTES = 120;

  private final Map<Instant, Minute> minutes = new HashMap<>();

  /** One minute's work. */
  public record Minute(Instant start, long compactions, long bytes) {}

  synchronized void add(Instant now, long bytes) {
    Instant start = now.truncatedTo(ChronoUnit.MINUTES);
    minutes.merge(
        start,
        new Minute(start, 1, bytes),
        (old, one) -> new Minute(start, old.compactions + 1, old.bytes + bytes));
    minutes.keySet().removeIf(start.minus(Duration.ofMinutes(MINUTES))::isAfter);
  }

  /** Oldest first, idle ones included. */
  public synchronized List<Minute> upTo(Instant now) {
    return IntStream.range(0, MINUTES)
        .mapToObj(
            i -> now.truncatedTo(ChronoUnit.MINUTES).minus(Duration.ofMinutes(MINUTES - 1L - i)))
        .map(start -> minutes.getOrDefault(start, new Minute(start, 0, 0)))
        .toList();
  }
}
