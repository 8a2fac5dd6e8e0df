package acidcompactor.plan;

/**
 * What a table's readers need of a compaction.
 *
 * @param singleRename whether some ignore {@code _v}, so that two outputs cannot appear together
 * @param basesOnly whether an older snapshot would read later rows from a merged delta, as Hive 3.1
 *     does in an insert-only table
 */
public record ReaderRules(boolean singleRename, boolean basesOnly) {
  /** Every reader hides an output until its transaction commits. */
  public static final ReaderRules HEED_SUFFIXES = new ReaderRules(false, false);
}
