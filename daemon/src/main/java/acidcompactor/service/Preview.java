package acidcompactor.service;

import acidcompactor.metastore.Catalog;
import acidcompactor.metastore.Partition;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.Table;
import acidcompactor.metastore.Target;
import acidcompactor.model.CompactionType;
import acidcompactor.model.Snapshot;
import acidcompactor.plan.Plan;
import acidcompactor.plan.Planner;
import acidcompactor.plan.Selection;
import acidcompactor.pool.TaskPool;
import acidcompactor.pool.Throttle;
import acidcompactor.run.Compactor;
import acidcompactor.run.Job;
import acidcompactor.run.Verification;
import acidcompactor.storage.Lister;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** What a worker would do about a request for one partition. Making one changes nothing. */
public record Preview(Target target, Plan plan, long bytesToCopy, long bytesToRewrite) {

  public static List<Preview> of(
      Services services, Request request, Map<String, String> partitionValues) throws IOException {
    Catalog catalog = services.metastore().catalog();
    CompactionType type = request.type().orElseThrow(Requests::rebalance);
    Table table = Lookup.transactionalTable(catalog, request.target().table());
    TablePolicy policy = TablePolicy.of(services, table);
    Snapshot snapshot = services.snapshot(table.name());
    Compactor compactor = new Compactor(TaskPool.WITHOUT_HELP, Throttle.NONE);
    List<Preview> previews = new ArrayList<>();
    for (Partition partition : Lookup.matching(catalog, table, partitionValues)) {
      Location location = services.locate(partition);
      Selection selection = policy.select(Lister.listIfPresent(location), snapshot);
      Plan plan = Planner.plan(type, selection, snapshot, services.singleRename());
      long copied =
          plan.rewrites()
              ? compactor.bytesToCopy(
                  new Job(
                      location,
                      policy.format(partition, request),
                      snapshot,
                      selection,
                      plan,
                      Verification.COUNTS,
                      OptionalLong.empty()))
              : 0;
      previews.add(new Preview(partition.target(), plan, copied, plan.inputs().bytes() - copied));
    }
    return previews;
  }
}
