package acidcompactor.service;

import acidcompactor.config.Config;
import acidcompactor.metastore.Identity;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Partition;
import acidcompactor.metastore.TableName;
import acidcompactor.metrics.Metrics;
import acidcompactor.model.Snapshot;
import acidcompactor.model.Txns;
import acidcompactor.storage.FileSystems;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.time.Clock;
import org.apache.hadoop.fs.Path;

/** The world, as every role gets it. */
public record Services(
    Metastore metastore,
    FileSystems fileSystems,
    Config config,
    Clock clock,
    Metrics metrics,
    Identity identity) {

  Location locate(Partition partition) throws IOException {
    return fileSystems.locate(new Path(partition.storage().location()));
  }

  /** A table's settled snapshot, as of now. */
  Snapshot snapshot(TableName table) throws MetastoreException {
    return snapshot(table, metastore.transactions().snapshot());
  }

  Snapshot snapshot(TableName table, Txns txns) throws MetastoreException {
    return Snapshot.settled(metastore.transactions().writeIds(table, txns), txns);
  }
}
