package acidcompactor.service;

import acidcompactor.config.Settings;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Target;
import acidcompactor.metastore.Transaction;
import acidcompactor.model.Txns;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Who may still be reading what a compaction replaced. */
final class Readers {
  private final Services services;
  private final Txns txns;
  private final List<QueueEntry> working;
  private @Nullable List<Transaction> owners;

  Readers(Services services, Txns txns, List<QueueEntry> working) {
    this.services = services;
    this.txns = txns;
    this.working = working;
  }

  /**
   * Why a target cannot be cleaned yet. It goes by transactions, not locks: Hive fixes a query's
   * snapshot when it compiles it, and takes its locks later.
   */
  Optional<String> obstacle(Target target, QueueEntry.Commit commit) {
    OptionalLong reader =
        txns.open().upTo(commit.lastTxn()).stream()
            .filter(id -> !compactsSomethingElse(id, target))
            .findFirst();
    if (reader.isPresent()) {
      return Optional.of(describe(reader.getAsLong()) + " may still read the old files.");
    }
    if (txns.highWatermark() < commit.lastTxn()) {
      return Optional.of("It committed during this pass.");
    }
    Duration retention = services.config().get(Settings.RETENTION);
    Instant until = commit.time().plus(retention);
    return !retention.isZero() && services.clock().instant().isBefore(until)
        ? Optional.of("The old files are kept until " + until + ".")
        : Optional.empty();
  }

  /** A compaction's transaction reads only what its queue entry names. */
  private boolean compactsSomethingElse(long txn, Target target) {
    return working.stream()
        .anyMatch(e -> e.txn().equals(OptionalLong.of(txn)) && !e.target().overlaps(target));
  }

  private String describe(long id) {
    if (owners == null) {
      try {
        owners = services.metastore().transactions().list();
      } catch (MetastoreException e) {
        // The call fails for a moment while an id has been issued but has no owner yet.
        owners = List.of();
      }
    }
    return "Transaction "
        + id
        + owners.stream()
            .filter(txn -> txn.id() == id)
            .findFirst()
            .map(
                txn ->
                    " of "
                        + txn.user()
                        + " on "
                        + txn.host()
                        + ", open since "
                        + txn.started()
                        + ",")
            .orElse("");
  }
}
