package acidcompactor.orc.acid;

import acidcompactor.model.CompactionException;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.SchemaEvolution;

/** The layout of an event file. */
final class Events {
  static final int INSERT = 0;
  static final int DELETE = 2;

  // Positions in a batch. ORC's column ids are one higher.
  static final int OPERATION = 0;
  static final int WRITE_ID = 1;
  static final int BUCKET = 2;
  static final int ROW_ID = 3;
  static final int CURRENT_WRITE_ID = 4;
  static final int ROW = 5;

  static final String KEY_INDEX = "hive.acid.key.index";
  static final String STATS = "hive.acid.stats";
  static final String VERSION = "hive.acid.version";

  private Events() {}

  /** Reading a file as this type decodes its keys and nothing else. */
  static TypeDescription keysOnly() {
    return SchemaEvolution.createEventSchema(TypeDescription.createStruct());
  }

  static String fileName(int bucket) {
    String digits = Integer.toString(bucket);
    return "bucket_" + "0".repeat(Math.max(0, 5 - digits.length())) + digits;
  }

  static String stats(int operation, long count) {
    return operation == INSERT ? count + ",0,0" : "0,0," + count;
  }

  /** Before Hive 3, one file mixed inserts, updates and deletes. */
  static CompactionException legacyLayout(String file) {
    return CompactionException.refused(
        file
            + " mixes kinds of event, as Hive 2 did, and Hive 3 and later cannot read it right."
            + " Run a major compaction in Hive 2, as its upgrade guide asks, then try again.");
  }
}
