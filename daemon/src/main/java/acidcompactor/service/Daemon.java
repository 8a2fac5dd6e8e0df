package acidcompactor.service;

import acidcompactor.config.Config;
import acidcompactor.config.Setting;
import acidcompactor.config.Settings;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.pool.TaskPool;
import acidcompactor.pool.Tasks;
import acidcompactor.pool.Throttle;
import acidcompactor.run.Compactor;
import acidcompactor.schedule.Schedule;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a set of roles, for good or for one pass. */
public final class Daemon implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
  private static final Duration TIME_TO_HAND_BACK = Duration.ofSeconds(10);

  private static final Duration TIME_TO_RESIGN = Duration.ofSeconds(2);

  private final Services services;
  private final Config config;
  private final Set<Role> roles;
  private final int workerCount;
  private final Compactor compactor;
  private final ExecutorService workers;
  private final ScheduledExecutorService heartbeats;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final List<Leadership> leaderships = new ArrayList<>();
  private volatile boolean cancelled;
  private @Nullable Schedule schedule;

  public Daemon(Services services, Set<Role> roles) {
    this.services = services;
    this.config = services.config();
    this.roles = EnumSet.copyOf(roles);
    long limit = config.get(Settings.BYTES_PER_SECOND);
    compactor = new Compactor(TaskPool.forThisMachine(), new Throttle(() -> limit));
    int configured = config.get(Settings.WORKER_THREADS);
    // --roles worker wins over a thread count of 0, which was meant for Hive's own workers.
    int threads = configured > 0 ? configured : Settings.WORKER_THREADS.defaultValue();
    workerCount = roles.contains(Role.WORKER) ? threads : 0;
    workers = Executors.newFixedThreadPool(threads, Tasks.daemonThreads("worker"));
    heartbeats = Executors.newScheduledThreadPool(threads, Tasks.daemonThreads("heartbeat"));
  }

  public synchronized void start() {
    List<Schedule.Task> tasks = new ArrayList<>();
    if (roles.contains(Role.INITIATOR)) {
      tasks.addAll(led(Role.INITIATOR, Settings.CHECK_INTERVAL, new Initiator(services)::pass));
    }
    if (roles.contains(Role.CLEANER)) {
      tasks.addAll(led(Role.CLEANER, Settings.CLEANER_INTERVAL, new Cleaner(services)::pass));
    }
    tasks.add(task("recovery", services.heartbeatInterval(), new Recovery(services)::pass));
    schedule = new Schedule(tasks);
    Loop loop = new Loop("worker", services);
    newWorkers().forEach(worker -> workers.execute(() -> serve(worker, loop)));
    LOG.info("Started with the roles {} and {} workers.", roles, workerCount);
  }

  /** One initiator pass, the whole queue, and one cleaner pass. Returns the number of failures. */
  public int runOnce() throws IOException {
    int failures = 0;
    new Recovery(services).pass();
    if (roles.contains(Role.INITIATOR)) {
      failures += new Initiator(services).pass();
    }
    List<Future<Integer>> drains =
        newWorkers().stream().map(worker -> workers.submit(() -> drain(worker))).toList();
    for (Future<Integer> drain : drains) {
      failures += Tasks.await(drain);
    }
    if (roles.contains(Role.CLEANER) && !isStopping()) {
      failures += new Cleaner(services).pass();
    }
    return failures;
  }

  private int drain(Worker worker) throws IOException {
    int failures = 0;
    while (!isStopping()) {
      Optional<Outcome> outcome = worker.serveOne();
      if (outcome.isEmpty()) {
        break;
      }
      failures += outcome.get() == Outcome.FAILED || outcome.get() == Outcome.REFUSED ? 1 : 0;
    }
    return failures;
  }

  private void serve(Worker worker, Loop loop) {
    long idle = config.get(Settings.WORKER_SLEEP).toMillis();
    long longest = Math.max(idle, config.get(Settings.WORKER_MAX_SLEEP).toMillis());
    long sleep = idle;
    try {
      do {
        AtomicBoolean busy = new AtomicBoolean();
        boolean healthy = loop.attempt(() -> busy.set(worker.serveOne().isPresent()));
        sleep = busy.get() ? 0 : healthy ? idle : Math.min(longest, Math.max(idle, 2 * sleep));
      } while (!stopping.await(sleep, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private List<Worker> newWorkers() {
    return IntStream.rangeClosed(1, workerCount)
        .mapToObj(n -> new Worker(services, compactor, heartbeats, () -> cancelled, "worker-" + n))
        .toList();
  }

  /** A pass that only the leader makes, and the renewal that goes on however long that takes. */
  private List<Schedule.Task> led(Role role, Setting<Duration> interval, Loop.Step pass) {
    Leadership leadership = new Leadership(services, role);
    leaderships.add(leadership);
    return List.of(
        task(role + "_lease", services.heartbeatInterval(), leadership::confirm),
        task(
            role.toString(),
            config.get(interval),
            () -> {
              if (leadership.confirm()) {
                pass.run();
              }
            }));
  }

  private Schedule.Task task(String name, Duration interval, Loop.Step pass) {
    Loop loop = new Loop(name, services);
    return new Schedule.Task(name, interval, () -> loop.attempt(pass));
  }

  private boolean isStopping() {
    return stopping.getCount() == 0;
  }

  /** Lets running compactions finish for a while, then hands back what is left. */
  @Override
  public synchronized void close() {
    if (isStopping()) {
      return;
    }
    stopping.countDown();
    if (schedule != null) {
      schedule.close();
    }
    workers.shutdown();
    // On another thread, so that a metastore that hangs cannot hold up the stop.
    leaderships.forEach(leadership -> heartbeats.execute(() -> resign(leadership)));
    try {
      if (!await(config.get(Settings.SHUTDOWN_TIMEOUT))) {
        cancelled = true;
        if (!await(TIME_TO_HAND_BACK)) {
          LOG.warn("A worker is stuck. Its request will be retried once its transaction ends.");
        }
      }
      heartbeats.shutdown();
      heartbeats.awaitTermination(TIME_TO_RESIGN.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void resign(Leadership leadership) {
    try {
      leadership.resign();
    } catch (MetastoreException e) {
      LOG.warn("The lease will have to run out. {}", e.getMessage());
    }
  }

  private boolean await(Duration time) throws InterruptedException {
    return workers.awaitTermination(time.toMillis(), TimeUnit.MILLISECONDS);
  }
}
