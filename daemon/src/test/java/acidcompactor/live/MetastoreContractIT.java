package acidcompactor.live;

import acidcompactor.fake.HiveClient;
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
  public TableName newPartitionedTable() throws Exception {
    hive("create table t (id int) partitioned by (p int)" + ACID);
    new ThriftHiveClient(sandbox).addPartitions(t, "p=1", "p=2");
    return t;
  }

  @Override
  public HiveClient client() {
    return new ThriftHiveClient(sandbox);
  }

  @Override
  public void keepHouse() throws Exception {
    awaitHousekeeping();
  }
}
