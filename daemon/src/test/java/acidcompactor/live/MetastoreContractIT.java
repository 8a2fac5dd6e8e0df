package acidcompactor.live;

import acidcompactor.fake.MetastoreContract;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.TableName;
import acidcompactor.model.TxnId;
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
  public TxnId beginWrite(TableName table) throws Exception {
    try (RawMetastore hms = new RawMetastore(sandbox)) {
      return hms.beginWrite(table);
    }
  }

  @Override
  public void commitWrite(TxnId txn) throws Exception {
    try (RawMetastore hms = new RawMetastore(sandbox)) {
      hms.commit(txn);
    }
  }
}
