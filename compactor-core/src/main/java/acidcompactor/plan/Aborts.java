package acidcompactor.plan;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.Snapshot;
import java.util.HashSet;
import java.util.Set;

/**
 * The aborted transactions that concern one partition.
 *
 * @param overdue whether one is older than the time threshold
 */
public record Aborts(long count, boolean overdue) {
  public static final Aborts NONE = new Aborts(0, false);

  /** Those that left something in the partition. {@code old} knows the overdue ones only. */
  public static Aborts seenIn(Selection selection, Snapshot now, Snapshot old) {
    Set<String> transactions = new HashSet<>();
    boolean overdue = false;
    for (AcidDirectory directory : selection.aborted()) {
      DirectoryName name = directory.name();
      if (name.txn().isPresent() && now.txns().isAborted(name.txn().getAsLong())) {
        transactions.add("txn " + name.txn().getAsLong());
        overdue |= old.txns().isAborted(name.txn().getAsLong());
      } else {
        transactions.add("write " + name.high());
        overdue |= old.writeIds().aborted().contains(name.high());
      }
    }
    for (AcidDirectory delta : selection.deltas()) {
      DirectoryName name = delta.name();
      if (!delta.compacted()) {
        now.writeIds()
            .aborted()
            .lowestIn(name.low(), name.high())
            .ifPresent(id -> transactions.add("write " + id));
        overdue |= old.writeIds().aborted().lowestIn(name.low(), name.high()).isPresent();
      }
    }
    return new Aborts(transactions.size(), overdue);
  }

  /** All that the metastore remembers for the table, whether or not they wrote a file. */
  public static Aborts onRecord(Snapshot now, Snapshot old) {
    return new Aborts(now.writeIds().aborted().size(), !old.writeIds().aborted().isEmpty());
  }

  public Aborts atLeast(Aborts other) {
    return new Aborts(Math.max(count, other.count), overdue || other.overdue);
  }

  public boolean exceed(Thresholds thresholds) {
    return overdue || count > thresholds.abortedCount();
  }
}
