package acidcompactor.metrics;

import acidcompactor.model.CompactionType;
import acidcompactor.model.Tally;
import acidcompactor.run.Compacted;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** Records what the service does. */
public final class Metrics {
  private static final String PREFIX = "acid.compactor.";

  private final MeterRegistry registry;
  private final Map<String, AtomicLong> gauges = new ConcurrentHashMap<>();

  public Metrics(MeterRegistry registry) {
    this.registry = registry;
  }

  public void requested(CompactionType type) {
    count("requests", 1, "type", type.toString());
  }

  public void attempted(String type, String outcome, Duration took) {
    count("compactions", 1, "type", type, "outcome", outcome);
    registry.timer(PREFIX + "compaction.duration", "type", type).record(took);
  }

  public void compacted(Compacted result) {
    Tally tally = result.tally();
    count("rows", tally.rowsIn(), "direction", "in");
    count("rows", tally.rowsOut(), "direction", "out");
    count("bytes", result.bytesIn(), "direction", "in");
    count("bytes", result.bytesOut(), "direction", "out");
    count("stripes", tally.stripesCopied(), "handling", "copied");
    count("stripes", tally.stripesRewritten(), "handling", "rewritten");
  }

  public void deleted(int paths) {
    count("deleted.paths", paths);
  }

  public void queued(String state, long entries) {
    gauge("queue.entries", "state", state).set(entries);
  }

  public void loopSucceeded(String loop, Instant when) {
    gauge("loop.last.success.timestamp.seconds", "loop", loop).set(when.getEpochSecond());
    count("loop.failures", 0, "loop", loop);
  }

  public void loopFailed(String loop) {
    count("loop.failures", 1, "loop", loop);
  }

  private void count(String name, long amount, String... labels) {
    registry.counter(PREFIX + name, labels).increment((double) amount);
  }

  private AtomicLong gauge(String name, String label, String value) {
    return gauges.computeIfAbsent(
        name + "/" + value,
        unused -> {
          AtomicLong holder = new AtomicLong();
          Gauge.builder(PREFIX + name, holder, AtomicLong::doubleValue)
              .tag(label, value)
              .register(registry);
          return holder;
        });
  }
}
