package acidcompactor.fake;

import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.TxnId;
import java.io.IOException;
import java.util.List;

/** The calls that Hive's statements make to a metastore, and that the product never does. */
public interface HiveClient {
  TxnId open() throws IOException;

  /** The transaction's write id for the table, which is the next one if it has none. */
  long takeWriteId(TxnId txn, TableName table) throws IOException;

  /** Gives that id up for the next, as a statement that is compiled again does on Hive 4. */
  long takeWriteIdAgain(TxnId txn, TableName table) throws IOException;

  void lockForWrite(TxnId txn, Target target) throws IOException;

  /** Locks for a write whose partitions are not known yet. */
  void lockForDynamicWrite(TxnId txn, TableName table) throws IOException;

  /** Reports the partitions into which one branch of such a write has moved its files. */
  void moved(TxnId txn, TableName table, List<String> partitions) throws IOException;

  /** What Hive 4 queues for its own cleaner, after a soft drop or a failed CTAS. */
  void requestCleanup(TxnId txn, Target target) throws IOException;

  void commit(TxnId txn) throws IOException;

  /** Opens a transaction that has the table's next write id, and its lock. */
  default TxnId beginWrite(Target target) throws IOException {
    TxnId txn = open();
    takeWriteId(txn, target.table());
    lockForWrite(txn, target);
    return txn;
  }
}
