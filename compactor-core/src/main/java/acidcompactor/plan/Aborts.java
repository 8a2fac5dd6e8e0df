package acidcompactor.plan;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TxnId;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The aborted transactions that concern one partition or table.
 *
 * @param overdue whether one is older than the time threshold
 */
public record Aborts(long count, boolean overdue) {
  public static final Aborts NONE = new Aborts(0, false);

  /** Those that left something in the partition. {@code old} knows the overdue ones only. */
  public static Aborts seenIn(Selection selection, Snapshot old) {
    Snapshot now = selection.snapshot();
    Set<TxnId> compactions = new HashSet<>();
    Set<Long> writes = new HashSet<>();
    boolean overdue = false;
    for (AcidDirectory directory : selection.aborted()) {
      Optional<TxnId> compaction = directory.name().txn().filter(now.txns()::isAborted);
      if (compaction.isPresent()) {
        compactions.add(compaction.get());
        overdue |= old.txns().isAborted(compaction.get());
      } else {
        writes.add(directory.name().high());
        overdue |= old.writeIds().aborted().contains(directory.name().high());
      }
    }
    for (AcidDirectory delta : selection.deltas()) {
      delta.firstAbortedWrite(now.writeIds()).ifPresent(writes::add);
      overdue |= delta.firstAbortedWrite(old.writeIds()).isPresent();
    }
    return new Aborts((long) compactions.size() + writes.size(), overdue);
  }

  public Aborts atLeast(Aborts other) {
    return new Aborts(Math.max(count, other.count), overdue || other.overdue);
  }

  public boolean exceed(Thresholds thresholds) {
    return overdue || count > thresholds.abortedCount();
  }
}
