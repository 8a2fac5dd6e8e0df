package acidcompactor.cli;

import acidcompactor.config.Config;
import acidcompactor.metastore.Identity;
import acidcompactor.metastore.any.AnyMetastore;
import acidcompactor.metrics.Metrics;
import acidcompactor.service.Services;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;

/** The services of one command, wired to the metastore and file systems that its settings name. */
final class Site implements AutoCloseable {
  private final Services services;

  Site(Config config, MeterRegistry registry) {
    Identity identity = Identity.ofThisProcess();
    services =
        new Services(
            new AnyMetastore(config, identity, Clock.systemUTC()),
            config.fileSystems(),
            config,
            Clock.systemUTC(),
            new Metrics(registry),
            identity);
  }

  Services services() {
    return services;
  }

  @Override
  public void close() throws IOException {
    services.metastore().close();
  }
}
