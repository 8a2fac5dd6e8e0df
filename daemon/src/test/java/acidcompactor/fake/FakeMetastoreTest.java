package acidcompactor.fake;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.TableName;
import acidcompactor.model.TxnId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

class FakeMetastoreTest implements MetastoreContract {
  private final FakeMetastore metastore = new FakeMetastore(new ManualClock());

  @Override
  public Metastore metastore() {
    return metastore;
  }

  @Override
  public TableName newTable() {
    return metastore.create("t", Path.of("/nowhere"), Map.of());
  }

  @Override
  public TxnId beginWrite(TableName table) {
    return metastore.transactions().beginWrite(table);
  }

  @Override
  public void commitWrite(TxnId txn) throws IOException {
    metastore.transactions().commit(txn);
  }

  @Override
  public void awaitForgotten(TxnId txn) {
    assertThat(metastore.transactions().snapshot().isAborted(txn)).isFalse();
  }
}
