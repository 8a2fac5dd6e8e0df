package acidcompactor.torture;

/**
 * The table on which a history is played.
 *
 * @param directInsert whether Hive 4 writes its deltas in place, or moves them there at the end
 */
record Shape(
    Kind kind, String format, boolean partitioned, boolean bucketed, boolean directInsert) {
  enum Kind {
    FULL_ACID(" tblproperties ('transactional'='true')"),
    /** A plain table until {@link Ddl.Convert}. */
    CONVERTED(""),
    INSERT_ONLY(
        " tblproperties ('transactional'='true', 'transactional_properties'='insert_only')");

    private final String properties;

    Kind(String properties) {
      this.properties = properties;
    }
  }

  String create() {
    return "create table t (k int, v int)"
        + (partitioned ? " partitioned by (p int)" : "")
        + (bucketed ? " clustered by (k) into 2 buckets" : "")
        + " stored as "
        + format
        + kind.properties;
  }

  /** The table, or one partition of it, as a statement names it. */
  String target(int partition) {
    return partitioned ? "t partition (p=" + partition + ")" : "t";
  }
}
