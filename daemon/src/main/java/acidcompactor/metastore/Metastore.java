package acidcompactor.metastore;

import java.io.Closeable;

/** A Hive Metastore. Safe for several threads. */
public interface Metastore extends Closeable {
  Catalog catalog();

  Transactions transactions();

  CompactionQueue queue();

  Leases leases();

  /** How many remote calls this thread has made so far, to any metastore. */
  default long callsOfThisThread() {
    return 0;
  }
}
