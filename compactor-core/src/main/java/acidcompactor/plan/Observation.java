package acidcompactor.plan;

import acidcompactor.model.Listing;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TableIdentity;
import acidcompactor.model.TableKind;
import acidcompactor.model.TxnId;
import acidcompactor.model.WriteId;
import java.util.Optional;
import java.util.Set;

/**
 * One look at a table or partition directory: all that cleaning is planned from.
 *
 * @param now a reader's snapshot, taken before the listing
 * @param registration absent when there is no metastore
 */
public record Observation(
    Listing listing,
    TableKind kind,
    Snapshot now,
    Optional<Registration> registration,
    Evidence evidence) {

  /**
   * What the metastore says of the directory's table. No id that it had issued by the time of the
   * listing is above these two.
   *
   * @param rebalances the compactions that have moved rows between buckets
   */
  public record Registration(
      TableIdentity table, WriteId lastWrite, TxnId lastTxn, Set<TxnId> rebalances) {}

  public Selection selection() {
    return DirectorySelector.select(listing, now, kind);
  }
}
