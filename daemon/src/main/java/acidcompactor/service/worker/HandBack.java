package acidcompactor.service.worker;

import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.Ending;
import acidcompactor.metastore.Identity;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Origin;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.Transactions;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** No call returns a claimed request to the queue, so we fail it and submit it again. */
public record HandBack(Metastore metastore, Identity identity) {
  private static final Logger LOG = LoggerFactory.getLogger(HandBack.class);

  // The metastore keeps three failures of each partition, so a longer run cannot be seen.
  private static final int MOST_IN_A_ROW = 3;

  /** For an entry that nobody is finishing. The abort comes first, and fences its worker off. */
  void abandoned(QueueEntry entry, String why) throws MetastoreException {
    Transactions transactions = metastore.transactions();
    if (entry.txn().isPresent() && transactions.snapshot().isOpen(entry.txn().get())) {
      transactions.abort(entry.txn().get());
    }
    boolean unchanged =
        metastore
            .queue()
            .find(entry.id())
            .filter(now -> now.commit().isEmpty() && now.times().equals(entry.times()))
            .filter(now -> now.txn().equals(entry.txn()))
            .isPresent();
    if (unchanged) {
      claimed(CompactionQueue.Claim.of(entry), why);
    }
  }

  /** For an entry whose transaction has ended. */
  public Outcome claimed(CompactionQueue.Claim claim, String why) throws MetastoreException {
    CompactionQueue queue = metastore.queue();
    if (claim.request().type().compaction().isEmpty()) {
      // A copy would lack its bucket count and its order, and so be another request.
      return fail(claim, why + " Ask for it again.");
    }
    List<QueueEntry> entries = queue.of(claim.target().table());
    List<QueueEntry> earlier =
        entries.stream()
            .filter(entry -> entry.target().equals(claim.target()) && entry.id() < claim.id())
            .toList();
    if (earlier.size() >= MOST_IN_A_ROW
        && earlier.subList(earlier.size() - MOST_IN_A_ROW, earlier.size()).stream()
            .allMatch(entry -> entry.endedAs(Ending.HANDED_BACK))) {
      return fail(claim, "Interrupted too many times in a row. The last time: " + why);
    }
    Origin origin =
        entries.stream()
            .filter(entry -> entry.id() == claim.id())
            .map(QueueEntry::origin)
            .findFirst()
            .orElse(Origin.AUTOMATIC);
    queue.end(claim, Ending.HANDED_BACK, why);
    LOG.warn("Handed back: {}", why);
    resubmit(claim.request(), origin);
    return Outcome.HANDED_BACK;
  }

  private Outcome fail(CompactionQueue.Claim claim, String message) throws MetastoreException {
    LOG.error("{}", message);
    metastore.queue().end(claim, Ending.FAILED, message);
    return Outcome.FAILED;
  }

  void resubmit(Request request, Origin origin) throws MetastoreException {
    metastore
        .queue()
        .submit(request, origin.initiator(identity, "retry"))
        .ifPresent(id -> LOG.info("Queued again as compaction {}.", id));
  }
}
