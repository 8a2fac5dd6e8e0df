package acidcompactor.service;

import acidcompactor.config.Settings;
import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.model.Txns;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Queues again the requests whose workers have died. */
public final class Recovery {
  private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

  // The metastore keeps three failures of each partition, so a longer run cannot be seen.
  private static final int MOST_HAND_BACKS = 3;

  private final Services services;
  private final CompactionQueue queue;

  public Recovery(Services services) {
    this.services = services;
    this.queue = services.metastore().queue();
  }

  public void pass() throws IOException {
    // Transactions first: an entry still working after its transaction has ended is an orphan.
    Txns txns = services.metastore().transactions().snapshot();
    List<QueueEntry> working = queue.inState(QueueEntry.State.WORKING);
    services.metrics().queued("working", working.size());
    services.metrics().queued("initiated", queue.inState(QueueEntry.State.INITIATED).size());
    Instant cutoff = services.clock().instant().minus(services.config().get(Settings.TXN_TIMEOUT));
    for (QueueEntry entry : working) {
      boolean orphan =
          entry.txn().isPresent()
              ? !txns.isOpen(entry.txn().getAsLong())
              : entry.times().started().orElse(Instant.EPOCH).isBefore(cutoff);
      if (orphan) {
        String why = "Its worker " + entry.worker().orElse("") + " stopped answering.";
        LogContext.of(
            entry.target(),
            OptionalLong.of(entry.id()),
            () -> handBack(CompactionQueue.Claim.of(entry), why));
      }
    }
  }

  /** No call returns a claimed request to the queue, so fail it and submit it again. */
  Outcome handBack(CompactionQueue.Claim claim, String why) throws MetastoreException {
    List<QueueEntry> earlier =
        queue.of(claim.target().table()).stream()
            .filter(entry -> entry.target().equals(claim.target()) && entry.id() < claim.id())
            .toList();
    if (earlier.size() >= MOST_HAND_BACKS
        && earlier.subList(earlier.size() - MOST_HAND_BACKS, earlier.size()).stream()
            .allMatch(Messages::isHandedBack)) {
      String message = "Interrupted too many times in a row. The last time: " + why;
      LOG.error("{}", message);
      queue.markFailed(claim, message);
      return Outcome.FAILED;
    }
    queue.markFailed(claim, Messages.handedBack(why));
    OptionalLong id = queue.submit(claim.request(), services.identity().agent("retry"));
    LOG.warn("Handed back{}: {}", id.isPresent() ? " as " + id.getAsLong() : "", why);
    return Outcome.HANDED_BACK;
  }
}
