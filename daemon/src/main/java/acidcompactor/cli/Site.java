package acidcompactor.cli;

import acidcompactor.config.Config;
import acidcompactor.metastore.Identity;
import acidcompactor.metastore.any.AnyMetastore;
import acidcompactor.metrics.Metrics;
import acidcompactor.schedule.SteadyClock;
import acidcompactor.security.Login;
import acidcompactor.security.OwnersFileSystems;
import acidcompactor.service.Services;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.time.Clock;

/** The services of one command, wired to the metastore and file systems that its settings name. */
final class Site implements AutoCloseable {
  private final Services services;

  /** The daemon acts in each directory's owner's name, and so must whoever checks that it can. */
  Site(Config config, MeterRegistry registry, boolean asDaemon) throws IOException {
    Login.establish(config);
    Identity identity =
        config.usesKerberos()
            ? Identity.ofThisProcess().as(Login.fresh().getShortUserName())
            : Identity.ofThisProcess();
    SteadyClock steadyClock = new SteadyClock();
    services =
        new Services(
            new AnyMetastore(config, identity, steadyClock),
            new OwnersFileSystems(config, asDaemon),
            config,
            Clock.systemUTC(),
            steadyClock,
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
