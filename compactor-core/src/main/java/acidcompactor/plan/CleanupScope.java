package acidcompactor.plan;

import acidcompactor.model.Listing;
import acidcompactor.model.StagingName;
import acidcompactor.model.TxnId;
import java.util.Optional;
import java.util.Set;

/**
 * Which of a directory's garbage has no reader left.
 *
 * @param replaced the view in which what is obsolete may go; absent if only aborted data may
 * @param abortedWrites whether those may go. A reader never opens them.
 * @param abortedOutputsUpTo the last failed compaction whose output may go. A reader that ignores
 *     {@code _v} does open those.
 * @param quarantined the marks of dead workers that may yet wake and write in place
 */
public record CleanupScope(
    Optional<Selection> replaced,
    boolean abortedWrites,
    TxnId abortedOutputsUpTo,
    Set<StagingName> quarantined) {

  /** All that is garbage to a snapshot, for when its older readers have gone. */
  public static CleanupScope asOf(Selection settled, Listing listing) {
    return new CleanupScope(
        Optional.of(settled),
        true,
        settled.snapshot().txns().last(),
        Set.copyOf(listing.staging()));
  }
}
