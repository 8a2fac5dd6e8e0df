package org.apache.hadoop.hive.metastore.txn;

import org.apache.hadoop.hive.metastore.api.CheckLockRequest;
import org.apache.hadoop.hive.metastore.api.LockResponse;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchLockException;
import org.apache.hadoop.hive.metastore.api.NoSuchTxnException;
import org.apache.hadoop.hive.metastore.api.TxnAbortedException;

/**
 * Hive's transaction store, without a deadlock that it has on Derby alone: a client that polls for
 * a lock takes a row and then a JVM-wide mutex, and one that commits takes them the other way
 * round. It lives in Hive's package because the class that it extends is not public.
 */
public final class DerbyTxnStore extends CompactionTxnHandler implements TxnStore {
  public DerbyTxnStore() {}

  @Override
  public LockResponse checkLock(CheckLockRequest request)
      throws NoSuchTxnException, NoSuchLockException, TxnAbortedException, MetaException {
    dbProduct.lockInternal();
    try {
      return super.checkLock(request);
    } finally {
      dbProduct.unlockInternal();
    }
  }
}
