package acidcompactor.fake;

import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.TxnId;
import acidcompactor.model.WriteId;
import java.io.IOException;
import java.util.List;

/** Hive's statements, at a {@link FakeMetastore}. */
record FakeClient(FakeTransactions transactions, FakeWrites writes, FakeQueue queue)
    implements HiveClient {
  @Override
  public TxnId open() {
    return transactions.open("ingest");
  }

  @Override
  public long takeWriteId(TxnId txn, TableName table) {
    return writes.allocate(txn, table);
  }

  @Override
  public long takeWriteIdAgain(TxnId txn, TableName table) {
    return writes.reallocate(txn, table);
  }

  @Override
  public void lockForWrite(TxnId txn, Target target) {
    writes.recordLock(txn, target);
    transactions.share(txn, target.table());
  }

  @Override
  public void lockForDynamicWrite(TxnId txn, TableName table) {
    writes.recordDynamicLock(txn, table);
    transactions.share(txn, table);
  }

  @Override
  public void moved(TxnId txn, TableName table, List<String> partitions) {
    writes.recordMove(txn, table, partitions);
  }

  @Override
  public void requestCleanup(TxnId txn, Target target) {
    queue.requestCleanup(target, txn, new WriteId(takeWriteId(txn, target.table())));
  }

  @Override
  public void commit(TxnId txn) throws IOException {
    transactions.commit(txn);
  }
}
