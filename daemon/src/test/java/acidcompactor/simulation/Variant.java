package acidcompactor.simulation;

import acidcompactor.metastore.Features;
import java.util.List;

/** The kind of site on which a history plays. */
enum Variant {
  HIVE_4(Features.HIVE_4, false, false),
  HIVE_4_PARTITIONED(Features.HIVE_4, true, false),
  HIVE_3(Features.HIVE_3, false, false),
  HIVE_3_PARTITIONED(Features.HIVE_3, true, false),
  OBJECT_STORE(Features.HIVE_4, false, true),
  OBJECT_STORE_PARTITIONED(Features.HIVE_4, true, true);

  final Features features;
  final boolean partitioned;
  final boolean inPlace;

  Variant(Features features, boolean partitioned, boolean inPlace) {
    this.features = features;
    this.partitioned = partitioned;
    this.inPlace = inPlace;
  }

  /** Seeds take the variants in rotation. */
  static Variant of(long seed) {
    return values()[Math.floorMod(seed, values().length)];
  }

  /** How many earlier seeds have had this seed's variant. */
  static long turn(long seed) {
    return seed / values().length;
  }

  long seedOfTurn(long turn) {
    return turn * values().length + List.of(values()).indexOf(this);
  }

  boolean isHive3() {
    return features.equals(Features.HIVE_3);
  }

  /** Only there do two steps, a rename and a commit, hide an output. */
  boolean renamesAndCommits() {
    return !isHive3() && !inPlace;
  }
}
