package acidcompactor.benchmark.result;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** How often things are run. */
public record Repeats(int runs, double scale, Consumer<String> progress) {
  private static final int WARM_UP_MILLIS = 10_000;
  private static final int MOST_WARM_UPS = 40;

  /** One run under a number of its own. Only one that is timed need be checked. */
  public interface Attempt {
    Result.Run run(int number, boolean timed) throws IOException, InterruptedException;
  }

  /** One warm-up, or more if {@code staysWarm}, and then the timed runs. */
  public Result of(String workload, String contender, boolean staysWarm, Attempt attempt)
      throws IOException, InterruptedException {
    List<Result.Run> timed = new ArrayList<>();
    Duration warmed = Duration.ZERO;
    Duration enough = Duration.ofMillis(Math.round(WARM_UP_MILLIS * Math.min(1, scale)));
    for (int number = 0; timed.size() < runs; number++) {
      boolean warmUp =
          number == 0 || (staysWarm && warmed.compareTo(enough) < 0 && number < MOST_WARM_UPS);
      if (number == 0 || !warmUp) {
        String stage = warmUp ? "warm-up" : "run " + (timed.size() + 1) + " of " + runs;
        progress.accept(workload + ": " + contender + ", " + stage);
      }
      Result.Run run = attempt.run(number, !warmUp);
      warmed = warmed.plus(run.cost().wall());
      if (!warmUp) {
        timed.add(run);
      }
    }
    return new Result(workload, contender, timed, Map.of());
  }
}
