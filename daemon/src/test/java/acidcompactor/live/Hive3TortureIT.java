package acidcompactor.live;

import acidcompactor.sandbox.HiveVersion;

/** The torture test, against Hive 3.1. */
@Against(hive = HiveVersion.HIVE_3_1)
class Hive3TortureIT extends TortureIT {}
