package acidcompactor.live;

import acidcompactor.sandbox.HiveVersion;

/** The soak, against Hive 3.1. */
class Hive3SoakIT extends SoakIT {
  @Override
  HiveVersion version() {
    return HiveVersion.HIVE_3_1;
  }

  @Override
  Backend backend() {
    return Backend.POSTGRESQL;
  }
}
