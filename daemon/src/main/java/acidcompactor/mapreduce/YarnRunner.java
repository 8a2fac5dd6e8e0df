package acidcompactor.mapreduce;

import acidcompactor.config.Config;
import acidcompactor.config.Settings;
import acidcompactor.model.CompactionException;
import acidcompactor.model.Progress;
import acidcompactor.model.Rewritten;
import acidcompactor.plan.Inputs;
import acidcompactor.run.CompactionRunner;
import acidcompactor.run.Job;
import acidcompactor.run.Shares;
import acidcompactor.security.Login;
import acidcompactor.security.UsersFileSystem;
import acidcompactor.storage.ObjectStores;
import acidcompactor.storage.Staging;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Submits the job in the name of the directory's owner, follows it, and joins its results. */
public record YarnRunner(Config config, String name, Map<String, String> tableProperties)
    implements CompactionRunner {
  private static final Logger LOG = LoggerFactory.getLogger(YarnRunner.class);
  private static final Duration POLL = Duration.ofMillis(500);

  /** Why a job cannot run on YARN, if it cannot. */
  public static Optional<String> obstacle(Config config, Job job) {
    if ("file".equals(job.partition().path().toUri().getScheme())
        || ObjectStores.hold(job.partition())) {
      return Optional.of("tasks need a shared file system with atomic renames");
    }
    return Optional.of("mapreduce.framework.name is not yarn")
        .filter(why -> !config.hadoop().getTrimmed("mapreduce.framework.name", "").equals("yarn"));
  }

  @Override
  public Rewritten rewrite(Job job, Staging staging, Progress progress) throws IOException {
    List<Inputs> shares = Shares.of(job, config.get(Settings.YARN_TASK_BYTES));
    for (int task = 0; task < shares.size(); task++) {
      Exchange.writeSpec(staging, task, TaskSpec.of(job, shares.get(task)));
    }
    JobConf conf = JobSettings.of(config, tableProperties);
    conf.set(Exchange.DIRECTORY, staging.scratch().path().toString());
    conf.setInt(Exchange.TASKS, shares.size());
    Login.as(
        UsersFileSystem.userOf(job.partition()),
        () -> {
          try (var running =
              org.apache.hadoop.mapreduce.Job.getInstance(conf, "acid-compactor " + name)) {
            running.setMapperClass(ShareMapper.class);
            running.setInputFormatClass(ShareSplits.class);
            running.setOutputFormatClass(NullOutputFormat.class);
            running.setNumReduceTasks(0);
            TokenCache.obtainTokensForNamenodes(
                running.getCredentials(), new Path[] {job.partition().path()}, conf);
            running.submit();
            follow(running, progress);
            return true;
          }
        });
    List<Shares.Done> results = new ArrayList<>();
    for (int task = 0; task < shares.size(); task++) {
      results.add(new Exchange(staging.scratch()).result(task));
    }
    return Shares.join(job, results, staging);
  }

  private void follow(org.apache.hadoop.mapreduce.Job running, Progress progress)
      throws IOException, InterruptedException {
    String application = running.getJobID().toString().replace("job_", "application_");
    LOG.info("Rewriting in {}.", application);
    progress.runsAs(application);
    long startBy = System.nanoTime() + config.get(Settings.STALL_TIMEOUT).toNanos();
    boolean complete = false;
    try {
      for (long reported = 0; !complete; complete = running.isComplete()) {
        Thread.sleep(POLL.toMillis());
        // Its open transaction holds up every cleaner. Once it runs, YARN times its tasks out.
        if (System.nanoTime() - startBy > 0 && running.getJobState() == JobStatus.State.PREP) {
          throw new IOException(
              application
                  + " did not start within "
                  + Settings.STALL_TIMEOUT.key()
                  + ". Check its YARN queue.");
        }
        long done =
            Optional.ofNullable(running.getCounters())
                .map(all -> all.findCounter(ShareMapper.COUNTERS, ShareMapper.BYTES).getValue())
                .orElse(0L);
        progress.advance(Math.max(0, done - reported));
        reported = Math.max(reported, done);
      }
    } finally {
      if (!complete) {
        kill(running, application);
      }
    }
    JobStatus status = running.getStatus();
    if (status.getState() != JobStatus.State.SUCCEEDED) {
      throw new IOException(
          "%s ended as %s (%s). See: yarn logs -applicationId %1$s"
              .formatted(application, status.getState(), firstError(running, status)));
    }
  }

  private static String firstError(org.apache.hadoop.mapreduce.Job running, JobStatus status)
      throws IOException, InterruptedException {
    for (var event : running.getTaskCompletionEvents(0, 100)) {
      for (String text :
          event.getStatus() == org.apache.hadoop.mapreduce.TaskCompletionEvent.Status.SUCCEEDED
              ? new String[0]
              : running.getTaskDiagnostics(event.getTaskAttemptId())) {
        if (text.startsWith("Error:")) {
          return text.lines().findFirst().orElseThrow();
        }
      }
    }
    return status.getFailureInfo().strip().replaceAll("\\s+", " ");
  }

  private static void kill(org.apache.hadoop.mapreduce.Job running, String application) {
    try {
      running.killJob();
    } catch (IOException e) {
      LOG.warn(
          "Could not kill {}, which can publish nothing. {}",
          application,
          CompactionException.describe(e));
    }
  }
}
