package acidcompactor.live;

import acidcompactor.metastore.TableName;
import acidcompactor.sandbox.Sandbox;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.AllocateTableWriteIdsRequest;
import org.apache.hadoop.hive.metastore.api.CommitTxnRequest;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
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

  /** Opens a transaction that has the table's next write id. */
  long beginWrite(TableName table) throws TException {
    long txn = client.open_txns(new OpenTxnRequest(1, "ingest", "edge-host")).getTxn_ids().get(0);
    LockComponent component =
        new LockComponent(LockType.SHARED_READ, LockLevel.TABLE, table.database());
    component.setTablename(table.table());
    component.setOperationType(DataOperationType.INSERT);
    component.setIsTransactional(true);
    AllocateTableWriteIdsRequest request =
        new AllocateTableWriteIdsRequest(table.database(), table.table());
    request.setTxnIds(List.of(txn));
    client.allocate_table_write_ids(request);
    LockRequest lock = new LockRequest(List.of(component), "ingest", "edge-host");
    lock.setTxnid(txn);
    client.lock(lock);
    return txn;
  }

  void commit(long txn) throws TException {
    client.commit_txn(new CommitTxnRequest(txn));
  }

  /** Takes no lock, as a client of the metastore need not. */
  void drop(TableName table) throws TException {
    client.drop_table(table.database(), table.table(), true);
  }

  void abort(long txn) throws TException {
    client.abort_txn(new AbortTxnRequest(txn));
  }

  @Override
  public void close() {
    socket.close();
  }
}
