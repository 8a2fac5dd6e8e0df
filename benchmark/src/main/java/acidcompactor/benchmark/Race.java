package acidcompactor.benchmark;

import acidcompactor.benchmark.contender.Contender;
import acidcompactor.benchmark.contender.Entrant;
import acidcompactor.benchmark.contender.Measurement;
import acidcompactor.benchmark.workload.Dataset;
import acidcompactor.benchmark.workload.Digest;
import acidcompactor.benchmark.workload.FileTrees;
import acidcompactor.benchmark.workload.HiveSetup;
import acidcompactor.benchmark.workload.TableReader;
import acidcompactor.benchmark.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;

/** Runs the contenders one at a time, and checks what each timed run wrote. */
final class Race {
  private static final int WARM_UP_MILLIS = 8000;

  private final Options options;
  private final Consumer<String> progress;
  private final Configuration conf;

  Race(Options options, Consumer<String> progress) throws IOException {
    this.options = options;
    this.progress = progress;
    this.conf = HiveSetup.configuration();
  }

  List<Result> run() throws IOException, InterruptedException {
    List<Result> results = new ArrayList<>();
    for (Workload workload : options.workloads()) {
      progress.accept(workload.label() + ": preparing the files");
      Dataset dataset =
          Dataset.obtain(conf, options.directory().resolve("workloads"), workload, options.scale());
      for (Entrant entrant : options.entrants()) {
        results.add(time(entrant, dataset));
      }
    }
    return results;
  }

  private Result time(Entrant entrant, Dataset dataset) throws IOException, InterruptedException {
    Workload workload = dataset.workload();
    Path home = options.directory().resolve("runs/" + workload.label() + "/" + entrant.label());
    FileTrees.delete(home);
    Files.createDirectories(home);
    long inputBytes = FileTrees.bytes(dataset.table());
    List<Result.Run> runs = new ArrayList<>();
    try (Contender contender = entrant.open(options.checkout(), home)) {
      Duration warmed = Duration.ZERO;
      Duration enough =
          Duration.ofMillis(Math.round(WARM_UP_MILLIS * Math.min(1, options.scale())));
      for (int number = 0; runs.size() < options.runs(); number++) {
        boolean warmUp = number == 0 || (contender.staysWarm() && warmed.compareTo(enough) < 0);
        progress.accept(
            "%s: %s, %s"
                .formatted(
                    workload.label(),
                    entrant.label(),
                    warmUp ? "warm-up" : "run " + (runs.size() + 1) + " of " + options.runs()));
        // Never the same path twice, so that no cache of listings or footers can help.
        Path folder = home.resolve("run-" + number);
        Path table = folder.resolve("table");
        dataset.linkInto(table);
        Measurement cost = contender.run(workload, table);
        warmed = warmed.plus(cost.wall());
        if (!warmUp) {
          runs.add(new Result.Run(cost, checkedBytes(contender, contender.result(table), dataset)));
        }
        // Not reached after a failure, which leaves the evidence in place.
        FileTrees.delete(folder);
      }
    }
    return new Result(workload, entrant, dataset.expected().rows(), inputBytes, runs);
  }

  /** The size of a result, which must have the right shape and the right rows. */
  private long checkedBytes(Contender contender, Path table, Dataset dataset) throws IOException {
    TableReader reader = new TableReader(conf, table);
    if (contender.compacts() && !reader.isCompacted(dataset.workload().type())) {
      throw new IOException("%s was left uncompacted; inspect it.".formatted(table));
    }
    Digest found = reader.digest();
    if (!found.equals(dataset.expected())) {
      throw new IOException(
          "%s has %s instead of %s; inspect it.".formatted(table, found, dataset.expected()));
    }
    return reader.bytes();
  }
}
