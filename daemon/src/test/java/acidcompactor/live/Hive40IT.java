package acidcompactor.live;

import acidcompactor.sandbox.HiveVersion;

/** The same stories against Hive 4.0. */
class Hive40IT extends EndToEndIT {
  @Override
  HiveVersion version() {
    return HiveVersion.HIVE_4_0;
  }
}
