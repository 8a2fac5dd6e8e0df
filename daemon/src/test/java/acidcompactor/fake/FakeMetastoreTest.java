package acidcompactor.fake;

import acidcompactor.metastore.Features;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.TableName;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Nested;

class FakeMetastoreTest {
  @Nested
  class AsHive4 extends Fake {
    AsHive4() {
      super(Features.HIVE_4);
    }
  }

  @Nested
  class AsHive3 extends Fake {
    AsHive3() {
      super(Features.HIVE_3);
    }
  }

  abstract static class Fake implements MetastoreContract {
    private final FakeMetastore metastore;

    Fake(Features features) {
      metastore = new FakeMetastore(new ManualClock(), features);
    }

    @Override
    public Metastore metastore() {
      return metastore;
    }

    @Override
    public TableName newTable() {
      return metastore.create("t", "file:/nowhere", Map.of());
    }

    @Override
    public TableName newPartitionedTable() {
      return metastore.create("t", "file:/nowhere", Map.of(), List.of("p=1", "p=2"));
    }

    @Override
    public HiveClient client() {
      return metastore.client();
    }

    @Override
    public void keepHouse() throws IOException {
      metastore.doChores();
    }
  }
}
