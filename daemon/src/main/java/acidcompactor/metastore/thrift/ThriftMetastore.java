package acidcompactor.metastore.thrift;

import acidcompactor.config.Config;
import acidcompactor.metastore.Catalog;
import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.Identity;
import acidcompactor.metastore.Leases;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.Transactions;

/** HMS 4. It connects on first use, and again after any failure. */
public final class ThriftMetastore implements Metastore {
  private final Connections connections;
  private final Identity identity;

  public ThriftMetastore(Config config, Identity identity) {
    this.connections = new Connections(config, identity);
    this.identity = identity;
  }

  @Override
  public Catalog catalog() {
    return new ThriftCatalog(connections);
  }

  @Override
  public Transactions transactions() {
    return new ThriftTransactions(connections, identity);
  }

  @Override
  public CompactionQueue queue() {
    return new ThriftQueue(connections, identity);
  }

  @Override
  public Leases leases() {
    return new ThriftLeases(connections, identity);
  }

  @Override
  public long callsOfThisThread() {
    return Connections.callsOfThisThread();
  }

  @Override
  public void close() {
    connections.close();
  }
}
