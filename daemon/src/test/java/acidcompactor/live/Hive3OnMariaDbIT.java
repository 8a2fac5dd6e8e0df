package acidcompactor.live;

import acidcompactor.sandbox.HiveVersion;
import org.junit.jupiter.api.Nested;

/** The same stories against Hive 3.1 on MariaDB. */
class Hive3OnMariaDbIT {
  @Nested
  class MetastoreContractHere extends MetastoreContractIT {
    @Override
    HiveVersion version() {
      return HiveVersion.HIVE_3_1;
    }

    @Override
    Backend backend() {
      return Backend.MARIADB;
    }
  }

  @Nested
  class EndToEndHere extends EndToEndIT {
    @Override
    HiveVersion version() {
      return HiveVersion.HIVE_3_1;
    }

    @Override
    Backend backend() {
      return Backend.MARIADB;
    }
  }

  @Nested
  class QueueHere extends Hive3QueueIT {
    @Override
    HiveVersion version() {
      return HiveVersion.HIVE_3_1;
    }

    @Override
    Backend backend() {
      return Backend.MARIADB;
    }
  }
}
