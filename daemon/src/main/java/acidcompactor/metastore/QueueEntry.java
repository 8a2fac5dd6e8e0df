package acidcompactor.metastore;

import acidcompactor.model.DirectoryName;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A request as the queue or its history shows it. HMS 4 does not show its properties.
 *
 * @param claimedByUs whether its worker is or was an acid-compactor, in any process
 * @param txn the compaction transaction, once a worker has recorded one
 * @param commit present once that transaction has committed
 * @param note what its worker last left in the field for a Hadoop job id
 */
public record QueueEntry(
    long id,
    Request request,
    State state,
    Optional<String> worker,
    boolean claimedByUs,
    Optional<String> initiator,
    Times times,
    OptionalLong txn,
    long highestWriteId,
    Optional<Commit> commit,
    Optional<String> message,
    Optional<String> note) {

  /** Where an entry is in its life. */
  public enum State {
    INITIATED,
    WORKING,
    READY_FOR_CLEANING,
    SUCCEEDED,
    FAILED,
    REFUSED,
    DID_NOT_INITIATE,
    ABORTED;

    /** Whether a worker has yet to finish it. */
    public boolean isPending() {
      return this == INITIATED || this == WORKING;
    }

    /** Whether it is in the queue, and not yet in the history. */
    public boolean isLive() {
      return isPending() || this == READY_FOR_CLEANING;
    }

    /** As {@code SHOW COMPACTIONS} spells it. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /** By the metastore's clock. */
  public record Times(
      Optional<Instant> enqueued, Optional<Instant> started, Optional<Instant> ended) {}

  /**
   * When an output became visible.
   *
   * @param lastTxn the highest transaction issued by then. Any up to it may read the old files.
   * @param outputs what it published, where no suffix says so and the metastore has kept that
   */
  public record Commit(Instant time, long lastTxn, List<DirectoryName> outputs) {
    public Commit(Instant time, long lastTxn) {
      this(time, lastTxn, List.of());
    }
  }

  public QueueEntry withMessage(String text) {
    return new QueueEntry(
        id,
        request,
        state,
        worker,
        claimedByUs,
        initiator,
        times,
        txn,
        highestWriteId,
        commit,
        Optional.of(text),
        note);
  }

  /** When it entered its state, if that is known. */
  public Optional<Instant> since() {
    return times.ended().or(() -> commit.map(Commit::time)).or(times::started).or(times::enqueued);
  }

  public Target target() {
    return request.target();
  }
}
