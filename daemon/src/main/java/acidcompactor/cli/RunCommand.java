package acidcompactor.cli;

import acidcompactor.admin.AdminServer;
import acidcompactor.config.Config;
import acidcompactor.metastore.Identity;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.thrift.ThriftMetastore;
import acidcompactor.metrics.Metrics;
import acidcompactor.service.Daemon;
import acidcompactor.service.Role;
import acidcompactor.service.Services;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Clock;
import java.util.Set;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The service. */
@Command(
    description = "Runs the initiator, the workers and the cleaner until it gets SIGTERM.",
    footer = "%nExample: acid-compactor run --conf /etc/hive/conf --roles worker")
final class RunCommand implements Callable<Integer> {
  private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

  private final Environment environment;

  @Option(
      names = "--roles",
      split = ",",
      paramLabel = "ROLE",
      description = "Any of initiator, worker and cleaner. Wins over the settings.")
  private Set<Role> roles = Set.of();

  @Option(
      names = "--once",
      description =
          "One initiator pass, the whole queue and one cleaner pass; exits 1 if anything failed.")
  private boolean once;

  RunCommand(Environment environment) {
    this.environment = environment;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Config config = environment.configWithMetastore();
    Set<Role> chosen = roles.isEmpty() ? Role.configured(config) : roles;
    try (Metastore metastore = new ThriftMetastore(config, Identity.ofThisProcess())) {
      Logging.forService(environment);
      if (once) {
        try (Daemon daemon =
            new Daemon(services(metastore, config, new SimpleMeterRegistry()), chosen)) {
          Runtime.getRuntime().addShutdownHook(new Thread(daemon::close, "stop"));
          return daemon.runOnce() == 0 ? 0 : Main.FAILED;
        }
      }
      try (AdminServer admin = new AdminServer(config)) {
        Daemon daemon = new Daemon(services(metastore, config, admin.registry()), chosen);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(daemon), "stop"));
        daemon.start();
        Thread.currentThread().join();
        return 0;
      }
    }
  }

  static Services services(Metastore metastore, Config config, MeterRegistry registry) {
    return new Services(
        metastore,
        config.fileSystems(),
        config,
        Clock.systemUTC(),
        new Metrics(registry),
        Identity.ofThisProcess());
  }

  private static void stop(Daemon daemon) {
    LOG.info("Stopping.");
    daemon.close();
    LOG.info("Stopped.");
    // The JVM would report 143, which a service manager takes for a failure.
    Runtime.getRuntime().halt(0);
  }
}
