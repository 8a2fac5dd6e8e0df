package acidcompactor.benchmark;

import acidcompactor.benchmark.contender.Entrant;
import acidcompactor.benchmark.contender.Measurement;
import acidcompactor.benchmark.workload.Workload;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;

/** The checked, timed runs of one contender on one workload. Each figure is a median. */
record Result(Workload workload, Entrant entrant, long rows, long inputBytes, List<Run> runs) {
  record Run(Measurement cost, long outputBytes) {
    double wallSeconds() {
      return cost.wall().toNanos() / 1e9;
    }
  }

  Result {
    runs = List.copyOf(runs);
  }

  double wallSeconds() {
    return median(runs.stream().mapToDouble(Run::wallSeconds)).orElseThrow();
  }

  double cpuSeconds() {
    return median(runs.stream().mapToDouble(run -> run.cost().cpu().toNanos() / 1e9)).orElseThrow();
  }

  OptionalDouble peakRssBytes() {
    return median(
        runs.stream().flatMapToLong(run -> run.cost().peakRssBytes().stream()).asDoubleStream());
  }

  long outputBytes() {
    return Math.round(median(runs.stream().mapToDouble(Run::outputBytes)).orElseThrow());
  }

  private static OptionalDouble median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted.length == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of((sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2);
  }
}
