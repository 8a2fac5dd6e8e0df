package acidcompactor.run;

import acidcompactor.model.DirectoryName;
import acidcompactor.model.Snapshot;
import acidcompactor.plan.Plan;
import acidcompactor.plan.Selection;
import acidcompactor.storage.Location;
import java.util.OptionalLong;

/**
 * One compaction of one directory.
 *
 * @param txn the compaction's transaction; none without a metastore
 */
public record Job(
    Location partition,
    TableFormat format,
    Snapshot snapshot,
    Selection selection,
    Plan plan,
    Verification verification,
    OptionalLong txn,
    Publication publication) {

  DirectoryName output(DirectoryName.Kind kind) {
    return DirectoryName.ofOutput(
        kind,
        plan.inputs().lowWriteId(),
        plan.inputs().highWriteId(),
        publication == Publication.RENAME ? OptionalLong.empty() : txn);
  }

  Job in(Location same) {
    return new Job(same, format, snapshot, selection, plan, verification, txn, publication);
  }

  public boolean isMajor() {
    return plan.action() == Plan.Action.MAJOR;
  }
}
