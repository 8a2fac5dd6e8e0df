package acidcompactor.benchmark.result;

import acidcompactor.benchmark.contender.Entrant;
import acidcompactor.benchmark.contender.Measurement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.DoubleStream;

/**
 * The checked, timed runs of one contender on one workload. Each figure is a median.
 *
 * @param other figures that only some workloads have, by their names in the JSON
 */
public record Result(String workload, String contender, List<Run> runs, Map<String, Double> other) {
  /** One timed run. */
  public record Run(Measurement cost, long outputBytes) {
    double wallSeconds() {
      return cost.wall().toNanos() / 1e9;
    }
  }

  public Result {
    runs = List.copyOf(runs);
    other = new TreeMap<>(other);
  }

  public Result with(String name, double value) {
    Map<String, Double> more = new HashMap<>(other);
    more.put(name, value);
    return new Result(workload, contender, runs, more);
  }

  public double wallSeconds() {
    return median(runs.stream().mapToDouble(Run::wallSeconds)).orElseThrow();
  }

  double cpuSeconds() {
    return median(runs.stream().mapToDouble(run -> run.cost().cpu().toNanos() / 1e9)).orElseThrow();
  }

  OptionalDouble peakRssBytes() {
    return median(
        runs.stream().flatMapToLong(run -> run.cost().peakRssBytes().stream()).asDoubleStream());
  }

  double bytesWritten() {
    return median(runs.stream().mapToDouble(run -> run.cost().bytesWritten())).orElseThrow();
  }

  double outputBytes() {
    return median(runs.stream().mapToDouble(Run::outputBytes)).orElseThrow();
  }

  /** Hive's wall time over this one's; empty if Hive did not run. */
  OptionalDouble speedupAmong(List<Result> all) {
    return all.stream()
        .filter(
            hive -> hive.workload.equals(workload) && hive.contender.equals(Entrant.HIVE.label()))
        .mapToDouble(hive -> hive.wallSeconds() / wallSeconds())
        .findFirst();
  }

  public static OptionalDouble median(DoubleStream values) {
    double[] sorted = values.sorted().toArray();
    return sorted.length == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of((sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2);
  }
}
