package acidcompactor.live;

import acidcompactor.metastore.TableName;
import acidcompactor.model.TxnId;
import acidcompactor.sandbox.Sandbox;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.AddDynamicPartitions;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.CompactionInfoStruct;
import org.apache.hadoop.hive.metastore.api.CompactionRequest;
import org.apache.hadoop.hive.metastore.api.CompactionType;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.FindNextCompactRequest;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;
import org.apache.hadoop.hive.metastore.api.OpenTxnRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Client;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** The calls that other clients make, and that the product never does. */
final class RawMetastore implements AutoCloseable {
  private final TSocket socket;
  private final Client client;

  RawMetastore(Sandbox sandbox) throws TException {
    URI uri = URI.create(sandbox.metastoreUri());
    socket = new TSocket(uri.getHost(), uri.getPort());
    socket.open();
    client = new Client(new TBinaryProtocol(socket));
  }

  TxnId open() throws TException {
    return new TxnId(
        client.open_txns(new OpenTxnRequest(1, "ingest", "edge-host")).getTxn_ids().get(0));
  }

  /** Opens a transaction that has the table's next write id. */
  TxnId beginWrite(TableName table) throws TException {
    TxnId txn = open();
    takeWriteId(txn, table, false);
    lockForWrite(txn, table);
    return txn;
  }

  /** With {@code again}, it gives up the id that it has, as a statement that is recompiled does. */
  long takeWriteId(TxnId txn, TableName table, boolean again) throws TException {
    AllocateTableWriteIdsRequest request =
        new AllocateTableWriteIdsRequest(table.database(), table.table());
    request.setTxnIds(List.of(txn.value()));
    request.setReallocate(again);
    return client.allocate_table_write_ids(request).getTxnToWriteIds().get(0).getWriteId();
  }

  void lockForWrite(TxnId txn, TableName table) throws TException {
    LockComponent component =
        new LockComponent(LockType.SHARED_READ, LockLevel.TABLE, table.database());
    component.setTablename(table.table());
    component.setOperationType(DataOperationType.INSERT);
    component.setIsTransactional(true);
    LockRequest lock = new LockRequest(List.of(component), "ingest", "edge-host");
    lock.setTxnid(txn.value());
    client.lock(lock);
  }

  /** Queues a request of any of Hive's types, and claims it as one of Hive's workers does. */
  CompactionInfoStruct startAsHivesWorker(TableName table, String type) throws TException {
    client.compact2(
        new CompactionRequest(table.database(), table.table(), CompactionType.valueOf(type)));
    FindNextCompactRequest request = new FindNextCompactRequest();
    request.setWorkerId("hs2-host-17");
    request.setWorkerVersion("4.1.0");
    return client.find_next_compact2(request).getCi();
  }

  void recordTxn(CompactionInfoStruct entry, TxnId txn) throws TException {
    client.update_compactor_state(entry, txn.value());
  }

  void setPartitionProperty(TableName table, String name, String key, String value)
      throws TException {
    var partition = client.get_partition_by_name(table.database(), table.table(), name);
    partition.putToParameters(key, value);
    client.alter_partition(table.database(), table.table(), partition);
  }

  /** What Hive tells the metastore after a branch of a statement that had no rows. */
  void moveIntoNoPartition(TxnId txn, TableName table, long writeId) throws TException {
    AddDynamicPartitions move =
        new AddDynamicPartitions(txn.value(), writeId, table.database(), table.table(), List.of());
    move.setOperationType(DataOperationType.INSERT);
    client.add_dynamic_partitions(move);
  }

  /** What Hive queues after a failed CTAS. */
  void requestCleanup(TableName table, TxnId txn) throws TException {
    CompactionRequest request =
        new CompactionRequest(table.database(), table.table(), CompactionType.MAJOR);
    request.putToProperties("location", "file:/nowhere");
    client.submit_for_cleanup(request, 1, txn.value());
  }

  void commit(TxnId txn) throws TException {
    client.commit_txn(new CommitTxnRequest(txn.value()));
  }

  /** Takes no lock, as a client of the metastore need not. */
  void drop(TableName table) throws TException {
    client.drop_table(table.database(), table.table(), true);
  }

  void abort(TxnId txn) throws TException {
    client.abort_txn(new AbortTxnRequest(txn.value()));
  }

  @Override
  public void close() {
    socket.close();
  }
}
