package acidcompactor.metastore.thrift;

import acidcompactor.metastore.Catalog;
import acidcompactor.metastore.TableName;
import acidcompactor.model.WriteIds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.hadoop.hive.metastore.api.AlterPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * Builds the calls that change statistics. They replace the whole object, so each carries the write
 * id that we read and our snapshot: HMS then marks the statistics stale if a writer came between.
 */
final class ThriftStatistics {

  private final TableName name;
  private final Map<String, String> values;
  private final Predicate<Map<String, String>> plausible;
  private final WriteIds snapshot;

  ThriftStatistics(
      TableName name,
      Map<String, String> values,
      Predicate<Map<String, String>> plausible,
      WriteIds snapshot) {
    this.name = name;
    this.values = values;
    this.plausible = plausible;
    this.snapshot = snapshot;
  }

  AlterTableRequest request(Table table) {
    table.setParameters(changed(table.getParameters(), table.getWriteId()));
    AlterTableRequest request = new AlterTableRequest(name.database(), name.table(), table);
    request.setWriteId(table.getWriteId());
    request.setValidWriteIdList(snapshotText());
    request.setEnvironmentContext(noRecount());
    return request;
  }

  AlterPartitionsRequest request(Partition partition) {
    partition.setParameters(changed(partition.getParameters(), partition.getWriteId()));
    AlterPartitionsRequest request =
        new AlterPartitionsRequest(name.database(), name.table(), List.of(partition));
    request.setWriteId(partition.getWriteId());
    request.setValidWriteIdList(snapshotText());
    request.setEnvironmentContext(noRecount());
    return request;
  }

  private Map<String, String> changed(Map<String, String> parameters, long writeId) {
    Map<String, String> changed = new HashMap<>(parameters);
    changed.putAll(values);
    // Without a write id, HMS cannot notice a writer that came between.
    if (writeId < 1 || !snapshot.isCommitted(writeId) || !plausible.test(parameters)) {
      changed.remove(Catalog.STATISTICS_ARE_ACCURATE);
    }
    return changed;
  }

  private String snapshotText() {
    return name
        + ":"
        + ThriftTransactions.text(snapshot.highWatermark(), snapshot.open(), snapshot.aborted());
  }

  /** HMS would count obsolete files too. */
  private static EnvironmentContext noRecount() {
    return new EnvironmentContext(Map.of("DO_NOT_UPDATE_STATS", "true"));
  }
}
