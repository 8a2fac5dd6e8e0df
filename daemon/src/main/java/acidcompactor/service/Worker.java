package acidcompactor.service;

import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.model.CompactionException;
import acidcompactor.run.Compactor;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes requests from the queue, and leaves each in a state that says what happened. */
public final class Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  private final Services services;
  private final CompactionQueue queue;
  private final Compactor compactor;
  private final ScheduledExecutorService heartbeats;
  private final BooleanSupplier cancelled;
  private final String agent;

  public Worker(
      Services services,
      Compactor compactor,
      ScheduledExecutorService heartbeats,
      BooleanSupplier cancelled,
      String name) {
    this.services = services;
    this.queue = services.metastore().queue();
    this.compactor = compactor;
    this.heartbeats = heartbeats;
    this.cancelled = cancelled;
    this.agent = services.identity().agent(name);
  }

  /** Serves one request; or returns nothing, if none is waiting. */
  public Optional<Outcome> serveOne() throws IOException {
    Optional<CompactionQueue.Claim> next = queue.claim(agent);
    if (next.isEmpty()) {
      return Optional.empty();
    }
    CompactionQueue.Claim claim = next.get();
    long start = System.nanoTime();
    Outcome outcome = Outcome.FAILED;
    try {
      outcome = LogContext.of(claim.target(), OptionalLong.of(claim.id()), () -> serve(claim));
      return Optional.of(outcome);
    } finally {
      Duration took = Duration.ofNanos(System.nanoTime() - start);
      services.metrics().attempted(claim.request().typeName(), outcome.toString(), took);
    }
  }

  private Outcome serve(CompactionQueue.Claim claim) throws IOException {
    try (CompactionTxn txn = new CompactionTxn(services, heartbeats, agent)) {
      Attempt attempt = new Attempt(services, compactor, claim, txn, cancelled);
      try {
        return attempt.run(agent);
      } catch (IOException | RuntimeException | OutOfMemoryError | LinkageError e) {
        return settle(claim, txn.id(), attempt.isPastPointOfNoReturn(), e);
      }
    }
  }

  /**
   * Ends a failed attempt. It never deletes a named output: the abort hides that, and the cleaner
   * removes it. If the metastore is down, {@link Recovery} does all this later.
   */
  private Outcome settle(CompactionQueue.Claim claim, long txn, boolean named, Throwable failure)
      throws IOException {
    String why = Messages.of(failure);
    end(txn, named);
    Optional<QueueEntry> entry = queue.find(claim.id());
    if (named && entry.flatMap(QueueEntry::commit).isPresent()) {
      LOG.info("The commit went through, though its reply was lost. {}", why);
      return Outcome.COMPACTED;
    }
    if (entry.filter(found -> Attempt.isHeldBy(found, agent)).isEmpty()) {
      LOG.warn("Abandoned: {}", why);
      return Outcome.FAILED;
    }
    CompactionException.Code code =
        failure instanceof CompactionException known ? known.code() : null;
    if (code == CompactionException.Code.REFUSED) {
      LOG.warn("Refused: {}", why);
      queue.markRefused(claim, why);
      return Outcome.REFUSED;
    }
    if (code == CompactionException.Code.CANCELLED
        || (failure instanceof MetastoreException down && down.isOutage())) {
      return new Recovery(services).handBack(claim, why);
    }
    String message = "Cannot compact " + claim.target() + ", whose rows are unchanged. " + why;
    if (failure instanceof IOException) {
      LOG.error("{}", message);
    } else {
      LOG.error("{}", message, failure);
    }
    queue.markFailed(claim, message);
    return Outcome.FAILED;
  }

  /** A transaction that named nothing is committed, so that it does not stay on record. */
  private void end(long txn, boolean named) throws MetastoreException {
    try {
      if (named) {
        services.metastore().transactions().abort(txn);
      } else {
        services.metastore().transactions().commit(txn);
      }
    } catch (MetastoreException e) {
      if (e.isOutage()) {
        throw e;
      }
      LOG.debug("Transaction {} had ended already", txn, e);
    }
  }
}
