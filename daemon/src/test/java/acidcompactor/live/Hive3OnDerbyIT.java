package acidcompactor.live;

import acidcompactor.sandbox.HiveVersion;
import org.junit.jupiter.api.Nested;

/** The same stories against Hive 3.1. */
@Against(hive = HiveVersion.HIVE_3_1)
class Hive3OnDerbyIT {
  @Nested
  class MetastoreContractHere extends MetastoreContractIT {}

  @Nested
  class EndToEndHere extends EndToEndIT {}

  @Nested
  class OnlyCopyHere extends OnlyCopyIT {}
}
