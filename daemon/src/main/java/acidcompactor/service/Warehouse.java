package acidcompactor.service;

import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Partition;
import acidcompactor.metastore.TableName;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TxnId;
import acidcompactor.model.Txns;
import acidcompactor.storage.FileSystems;
import acidcompactor.storage.Lister;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/** Tables' directories, as the metastore and the file systems show them together. */
public record Warehouse(Metastore metastore, FileSystems fileSystems) {
  public Location locate(Partition partition) throws IOException {
    return locate(partition.target().table(), new Path(partition.storage().location()));
  }

  public Location locate(TableName table, Path path) throws IOException {
    try {
      return fileSystems.locate(path);
    } catch (AccessControlException e) {
      return fileSystems
          .as(metastore.catalog().table(table).orElseThrow(() -> e).owner())
          .locate(path);
    }
  }

  /** What a reader of the table would see now. */
  public Snapshot snapshot(TableName table) throws MetastoreException {
    return snapshot(table, metastore.transactions().snapshot());
  }

  public Snapshot snapshot(TableName table, Txns txns) throws MetastoreException {
    return Snapshot.ofReader(metastore.transactions().writeIds(table, txns), txns);
  }

  /** What every open snapshot has seen, where that matters to a compaction. */
  public Optional<Snapshot> oldestOpen(TableName table, Snapshot now) throws MetastoreException {
    Optional<TxnId> horizon = metastore.horizon();
    return horizon.isEmpty()
        ? Optional.empty()
        : Optional.of(snapshot(table, now.txns().upTo(horizon.get())).asSettled());
  }

  /**
   * Lists a directory. A missing one is empty.
   *
   * @param now a reader's snapshot of its table, taken before this call
   */
  public Directory list(TablePolicy policy, Location location, Snapshot now) throws IOException {
    return new Directory(
        metastore.transactions(),
        metastore.queue(),
        policy,
        location,
        now,
        Lister.listIfPresent(location));
  }

  public Directory list(TablePolicy policy, Partition partition, Snapshot now) throws IOException {
    return list(policy, locate(partition), now);
  }
}
