package acidcompactor.schedule;

import acidcompactor.pool.Tasks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats tasks, each on a thread of its own and never overlapping itself. It goes by the monotonic
 * clock, so setting the system's clock changes nothing.
 */
public final class Schedule implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Schedule.class);

  private final List<ScheduledExecutorService> threads = new ArrayList<>();

  /** A task, and the time from one of its starts to the next. */
  public record Task(String name, Duration interval, Runnable pass) {}

  public Schedule(List<Task> tasks) {
    for (Task task : tasks) {
      ScheduledThreadPoolExecutor thread =
          new ScheduledThreadPoolExecutor(
              1,
              Tasks.daemonThreads("schedule-" + task.name()),
              new ThreadPoolExecutor.DiscardPolicy());
      thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
      threads.add(thread);
      thread.execute(() -> pass(task, thread));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A pass reports its own failure.
  private static void pass(Task task, ScheduledExecutorService thread) {
    if (thread.isShutdown()) {
      return;
    }
    // One at a time, as a fixed rate would follow an overrun with every pass that it missed.
    thread.schedule(() -> pass(task, thread), task.interval().toMillis(), TimeUnit.MILLISECONDS);
    try {
      task.pass().run();
    } catch (RuntimeException | Error e) {
      LOG.error("A pass of the {} failed. It will be tried again.", task.name(), e);
    }
  }

  /** Starts no further pass. One that is running is not waited for. */
  @Override
  public void close() {
    threads.forEach(ScheduledExecutorService::shutdown);
  }
}
