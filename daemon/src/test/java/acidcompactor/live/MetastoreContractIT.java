package acidcompactor.live;

import acidcompactor.fake.HiveClient;
import acidcompactor.fake.MetastoreContract;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.TableName;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

class MetastoreContractIT extends LiveHive implements MetastoreContract {
  private RawMetastore client;

  @BeforeEach
  void connectAsAnotherClient() throws Exception {
    client = new RawMetastore(sandbox);
  }

  @AfterEach
  void disconnect() {
    client.close();
  }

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
    client.addPartitions(t, "p=1", "p=2");
    return t;
  }

  @Override
  public HiveClient client() {
    return client;
  }

  @Override
  public void keepHouse() throws Exception {
    awaitHousekeeping();
  }
}
