package acidcompactor.mapreduce;

import static java.nio.charset.StandardCharsets.UTF_8;

import acidcompactor.model.CompactionException;
import acidcompactor.model.Tally;
import acidcompactor.run.Shares;
import acidcompactor.storage.Location;
import acidcompactor.storage.Staging;
import com.google.gson.Gson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.hadoop.fs.Path;

/** The files through which the daemon and its tasks talk, in the job's staging directory. */
record Exchange(Location staging) {
  static final String DIRECTORY = "acid.compactor.task.staging";
  static final String TASKS = "acid.compactor.task.count";

  private static final String TALLY = "_tally";

  static void writeSpec(Staging staging, int task, TaskSpec spec) throws IOException {
    write(staging, "_task_" + task, spec);
  }

  TaskSpec spec(int task) throws IOException {
    return read(staging.resolve("_task_" + task), TaskSpec.class);
  }

  /** Of all the attempts at a task, the first to get here counts, whole. */
  void finish(int task, Staging attempt, Tally tally) throws IOException {
    write(attempt, TALLY, tally);
    Path result = resultOf(task).path();
    if (!staging.fs().rename(attempt.scratch().path(), result) && !staging.fs().exists(result)) {
      throw CompactionException.conflict("The compaction has ended without this task.");
    }
  }

  Shares.Done result(int task) throws IOException {
    return new Shares.Done(resultOf(task), read(resultOf(task).resolve(TALLY), Tally.class));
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
