package acidcompactor.schedule;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TriggerBuilder;
import org.quartz.impl.StdSchedulerFactory;

/** Repeats tasks, each on a thread of its own and never overlapping itself. */
public final class Schedule implements AutoCloseable {
  private static final String TASK = "task";

  private final Scheduler scheduler;

  /** A task, and the time from one of its starts to the next. */
  public record Task(String name, Duration interval, Runnable pass) {}

  public Schedule(List<Task> tasks) {
    Properties properties = new Properties();
    properties.setProperty("org.quartz.scheduler.instanceName", "schedule-" + UUID.randomUUID());
    properties.setProperty("org.quartz.threadPool.threadNamePrefix", "schedule");
    properties.setProperty("org.quartz.threadPool.threadCount", "" + Math.max(1, tasks.size()));
    properties.setProperty("org.quartz.threadPool.makeThreadsDaemons", "true");
    // A pass that overran is followed by one more, not by all that it missed.
    properties.setProperty("org.quartz.jobStore.misfireThreshold", "1000");
    try {
      scheduler = new StdSchedulerFactory(properties).getScheduler();
      for (Task task : tasks) {
        scheduler.scheduleJob(
            JobBuilder.newJob(Pass.class)
                .withIdentity(task.name())
                .usingJobData(new JobDataMap(Map.of(TASK, task.pass())))
                .build(),
            TriggerBuilder.newTrigger()
                .withSchedule(
                    SimpleScheduleBuilder.simpleSchedule()
                        .withIntervalInMilliseconds(task.interval().toMillis())
                        .repeatForever()
                        .withMisfireHandlingInstructionNowWithExistingCount())
                .build());
      }
      scheduler.start();
    } catch (SchedulerException e) {
      throw new IllegalStateException("Cannot start the scheduler", e);
    }
  }

  /** Starts no further pass. One that is running is not waited for. */
  @Override
  public void close() {
    try {
      scheduler.shutdown(false);
    } catch (SchedulerException e) {
      throw new IllegalStateException("Cannot stop the scheduler", e);
    }
  }

  /** Public only because Quartz instantiates it. */
  @DisallowConcurrentExecution
  public static final class Pass implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      ((Runnable) requireNonNull(context.getMergedJobDataMap().get(TASK))).run();
    }
  }
}
