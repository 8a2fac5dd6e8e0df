package acidcompactor.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import acidcompactor.model.CompactionException;
import acidcompactor.model.Progress;
import acidcompactor.model.Rewritten;
import acidcompactor.model.Tally;
import acidcompactor.plan.Inputs;
import acidcompactor.run.Compactor;
import acidcompactor.run.Job;
import acidcompactor.run.Shares;
import acidcompactor.storage.Location;
import acidcompactor.storage.Staging;
import com.google.gson.Gson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;

/** The files through which the daemon and its tasks talk, in the job's staging directory. */
record Exchange(Location staging) {
  static final String DIRECTORY = "acid.compactor.task.staging";
  static final String TASKS = "acid.compactor.task.count";

  private static final String REPORT = "_report";

  private record Report(Tally tally, Map<String, Long> checksums) {}

  /** Leaves each task its share, and returns the number of tasks. */
  static int handOut(Job job, long leastBytes, Staging staging) throws IOException {
    List<Inputs> shares = Shares.of(job, leastBytes);
    for (int task = 0; task < shares.size(); task++) {
      write(staging, "_task_" + task, TaskSpec.of(job, shares.get(task)));
    }
    return shares.size();
  }

  TaskSpec spec(int task) throws IOException {
    return read(staging.resolve("_task_" + task), TaskSpec.class);
  }

  /** Of all the attempts at a task, the first to get here counts, whole. */
  void attempt(int task, TaskSpec spec, Compactor compactor, Progress progress) throws IOException {
    Job share = spec.job(new Location(staging.fs(), new Path(spec.partition())));
    try (Staging attempt = Staging.inside(staging, share.partition(), share.txn())) {
      Tally tally = compactor.rewrite(share, attempt, progress).tally();
      write(attempt, REPORT, new Report(tally, attempt.checksums()));
      Path result = resultOf(task).path();
      if (!staging.fs().rename(attempt.scratch().path(), result) && !staging.fs().exists(result)) {
        throw CompactionException.conflict("The compaction has ended without this task.");
      }
    }
  }

  static Rewritten collect(Job job, int tasks, Staging staging) throws IOException {
    Exchange exchange = new Exchange(staging.scratch());
    List<Shares.Done> results = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      Location result = exchange.resultOf(task);
      Report report = exchange.read(result.resolve(REPORT), Report.class);
      results.add(new Shares.Done(result, report.tally, report.checksums));
    }
    return Shares.join(job, results, staging);
  }

  private Location resultOf(int task) {
    return staging.child("_result_" + task);
  }

  private static void write(Staging staging, String name, Object value) throws IOException {
    try (OutputStream out = staging.createScratch(name)) {
      out.write(new Gson().toJson(value).getBytes(UTF_8));
    }
  }

  private <T> T read(Path file, Class<T> type) throws IOException {
    try (InputStream in = staging.fs().open(file)) {
      return new Gson().fromJson(new String(in.readAllBytes(), UTF_8), type);
    }
  }
}
