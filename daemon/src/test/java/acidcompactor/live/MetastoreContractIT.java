package acidcompactor.live;

import static acidcompactor.fake.Patience.eventually;

import acidcompactor.fake.MetastoreContract;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.TableName;
import java.io.IOException;

class MetastoreContractIT extends LiveHive implements MetastoreContract {
  @Override
  public Metastore metastore() {
    return metastore;
  }

  @Override
  public TableName newTable() throws IOException {
    hive("create table t (id int)" + ACID);
    return t;
  }

  @Override
  public long beginWrite(TableName table) throws Exception {
    try (RawMetastore hms = new RawMetastore(sandbox)) {
      return hms.beginWrite(table);
    }
  }

  @Override
  public void commitWrite(long txn) throws Exception {
    try (RawMetastore hms = new RawMetastore(sandbox)) {
      hms.commit(txn);
    }
  }

  @Override
  public void awaitForgotten(long txn) throws Exception {
    eventually("it is forgotten", () -> !metastore.transactions().snapshot().isAborted(txn));
  }
}
