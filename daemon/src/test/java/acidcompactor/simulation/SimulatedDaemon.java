package acidcompactor.simulation;

import acidcompactor.config.Config;
import acidcompactor.metastore.Identity;
import acidcompactor.metastore.Metastore;
import acidcompactor.metrics.Metrics;
import acidcompactor.pool.TaskPool;
import acidcompactor.pool.Tasks;
import acidcompactor.pool.Throttle;
import acidcompactor.run.Compactor;
import acidcompactor.service.Services;
import acidcompactor.service.cleaner.Cleaner;
import acidcompactor.service.daemon.Roles;
import acidcompactor.service.initiator.Initiator;
import acidcompactor.service.worker.Recovery;
import acidcompactor.service.worker.Worker;
import acidcompactor.storage.Location;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FileSystem;
import org.slf4j.LoggerFactory;

/** One daemon's roles, run by hand on the test's thread. */
final class SimulatedDaemon {
  // With no memory to lend, the pool leaves every step to its caller, so runs are repeatable.
  private static final Compactor COMPACTOR = new Compactor(TaskPool.WITHOUT_HELP, Throttle.NONE);
  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(Tasks.daemonThreads("unused"));
  private static final Metrics METRICS = new Metrics(new SimpleMeterRegistry());
  private static final AtomicInteger IDS = new AtomicInteger();

  private final Metastore metastore;
  private final Recovery recovery;
  private final Initiator initiator;
  private final Worker worker;
  private final Cleaner cleaner;

  static Services services(Metastore metastore, FileSystem fs, Config config, Clock clock) {
    Identity identity = new Identity("hive", "host", "p" + IDS.incrementAndGet(), "test");
    // The initiator compares the time of day with the files' real times, which no seed decides.
    Clock beforeEveryFile = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
    return new Services(
        metastore,
        path -> new Location(fs, path),
        config,
        beforeEveryFile,
        clock,
        METRICS,
        identity);
  }

  SimulatedDaemon(Services services) {
    metastore = services.metastore();
    recovery = new Roles(services).recovery();
    initiator = new Roles(services).initiator();
    worker =
        new Worker(
            new Roles(services).workers(COMPACTOR), TIMER, () -> false, "worker", Optional.empty());
    cleaner = new Roles(services).cleaner();
  }

  /**
   * One pass of each role, and two of the worker. As in the daemon, a failure ends only its own
   * pass.
   */
  void cycle() {
    List<Callable<?>> passes =
        List.of(
            () -> {
              metastore.doChores();
              return true;
            },
            () -> {
              recovery.pass();
              return true;
            },
            initiator::pass,
            worker::serveOne,
            worker::serveOne,
            cleaner::pass);
    for (Callable<?> pass : passes) {
      try {
        pass.call();
      } catch (IOException expected) {
        LoggerFactory.getLogger(SimulatedDaemon.class).debug("A pass failed", expected);
      } catch (Exception e) {
        throw new AssertionError(e);
      }
    }
  }
}
