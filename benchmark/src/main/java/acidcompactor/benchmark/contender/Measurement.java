package acidcompactor.benchmark.contender;

import java.time.Duration;
import java.util.OptionalLong;

/** What one run cost. A contender without a process of its own has no peak resident size. */
public record Measurement(
    Duration wall, Duration cpu, long bytesWritten, OptionalLong peakRssBytes) {}
