package acidcompactor.service.worker;

import acidcompactor.metastore.Identity;
import acidcompactor.metastore.Metastore;
import acidcompactor.metrics.Metrics;
import acidcompactor.run.Compactor;
import acidcompactor.service.Policies;
import acidcompactor.service.Warehouse;
import java.time.InstantSource;

/** What all the workers of a process share. */
public record WorkerContext(
    Warehouse warehouse,
    Policies policies,
    Compactor compactor,
    WorkerSettings settings,
    Identity identity,
    Metrics metrics,
    InstantSource clock) {
  Metastore metastore() {
    return warehouse.metastore();
  }
}
