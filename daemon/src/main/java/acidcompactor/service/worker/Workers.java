package acidcompactor.service.worker;

import acidcompactor.metrics.Level;
import acidcompactor.pool.Tasks;
import acidcompactor.service.Loop;
import acidcompactor.service.Staffing;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * This process's workers, each on a thread of its own, as many in each pool as the settings say.
 */
public final class Workers {
  private final WorkerContext context;
  private final Loop loop;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Tasks.daemonThreads("worker"));
  private final ScheduledThreadPoolExecutor heartbeats =
      new ScheduledThreadPoolExecutor(1, Tasks.daemonThreads("heartbeat"));
  private final List<Seat> seats = new CopyOnWriteArrayList<>();
  private int hired;
  private volatile boolean cancelled;

  private record Seat(Worker worker, Optional<String> pool, CountDownLatch leave) {
    boolean isLeaving() {
      return leave.getCount() == 0;
    }
  }

  public Workers(WorkerContext context, Loop loop) {
    this.context = context;
    this.loop = loop;

    heartbeats.setRemoveOnCancelPolicy(true);
  }

  /** Starts and retires workers. One that is retired finishes its compaction first. */
  public synchronized void staff(Staffing wanted) {
    List<Optional<String>> vacant = new ArrayList<>(wanted.seats());
    for (Seat seat : seats) {
      if (!seat.isLeaving() && !vacant.remove(seat.pool)) {
        seat.leave.countDown();
      }
    }
    for (Optional<String> pool : vacant) {
      Seat seat = hire(pool);
      threads.execute(() -> serve(seat));
    }
    context.metrics().set(Level.WORKERS, wanted.seats().size());
  }

  /** Serves until the queue is empty, and returns the number of failures. */
  public int drain(Staffing wanted) throws IOException {
    List<Future<Integer>> drains =
        wanted.seats().stream()
            .map(this::hire)
            .map(seat -> threads.submit(() -> drain(seat)))
            .toList();
    int failures = 0;
    for (Future<Integer> drain : drains) {
      failures += Tasks.await(drain);
    }
    return failures;
  }

  private int drain(Seat seat) throws IOException {
    int failures = 0;
    while (!seat.isLeaving()) {
      Optional<Outcome> outcome = seat.worker.serveOne();
      if (outcome.isEmpty()) {
        break;
      }
      failures += outcome.get() == Outcome.FAILED || outcome.get() == Outcome.REFUSED ? 1 : 0;
    }
    seats.remove(seat);
    return failures;
  }

  private synchronized Seat hire(Optional<String> pool) {
    Worker worker = new Worker(context, heartbeats, () -> cancelled, "worker-" + ++hired, pool);
    Seat seat = new Seat(worker, pool, new CountDownLatch(1));
    seats.add(seat);
    heartbeats.setCorePoolSize(Math.max(heartbeats.getCorePoolSize(), seats.size()));
    return seat;
  }

  private void serve(Seat seat) {
    long idle = context.settings().sleep().toMillis();
    long longest = Math.max(idle, context.settings().longestSleep().toMillis());
    long sleep = idle;
    try {
      while (true) {
        AtomicBoolean busy = new AtomicBoolean();
        boolean healthy = loop.attempt(() -> busy.set(seat.worker.serveOne().isPresent()));
        sleep = busy.get() ? 0 : healthy ? idle : Math.min(longest, Math.max(idle, 2 * sleep));
        if (seat.leave.await(sleep, TimeUnit.MILLISECONDS)) {
          return;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      seats.remove(seat);
    }
  }

  /** How many are at their posts. */
  public long count() {
    return seats.stream().filter(seat -> !seat.isLeaving()).count();
  }

  public boolean anyIsStuck() {
    return seats.stream().anyMatch(seat -> seat.worker.isStuck());
  }

  /** Takes no more requests. */
  public synchronized void dismiss() {
    threads.shutdown();
    seats.forEach(seat -> seat.leave.countDown());
  }

  /** Gives running compactions some time, and then some to hand back. Says whether all ended. */
  public boolean await(Duration toFinish, Duration toHandBack) throws InterruptedException {
    try {
      cancelled = !threads.awaitTermination(toFinish.toMillis(), TimeUnit.MILLISECONDS);
      return threads.awaitTermination(toHandBack.toMillis(), TimeUnit.MILLISECONDS);
    } finally {
      heartbeats.shutdown();
    }
  }
}
