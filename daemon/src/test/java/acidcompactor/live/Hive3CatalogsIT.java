package acidcompactor.live;

import acidcompactor.sandbox.HiveVersion;

/** The same against Hive 3.1, whose queue we reach without Thrift. */
@Against(hive = HiveVersion.HIVE_3_1)
class Hive3CatalogsIT extends CatalogsIT {}
