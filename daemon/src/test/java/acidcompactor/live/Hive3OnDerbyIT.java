package acidcompactor.live;

import acidcompactor.sandbox.HiveVersion;
import org.junit.jupiter.api.Nested;

/** The same stories against Hive 3.1. */
class Hive3OnDerbyIT {
  @Nested
  class MetastoreContractHere extends MetastoreContractIT {
    @Override
    HiveVersion version() {
      return HiveVersion.HIVE_3_1;
    }
  }

  @Nested
  class EndToEndHere extends EndToEndIT {
    @Override
    HiveVersion version() {
      return HiveVersion.HIVE_3_1;
    }
  }
}
