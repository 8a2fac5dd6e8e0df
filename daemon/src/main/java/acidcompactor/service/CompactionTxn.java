package acidcompactor.service;

import acidcompactor.config.Settings;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Target;
import acidcompactor.metastore.Transactions;
import acidcompactor.model.CompactionException;
import acidcompactor.model.Progress;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A compaction's transaction and locks, kept alive by heartbeats until it is closed. */
final class CompactionTxn implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CompactionTxn.class);
  private static final Duration LOCK_POLL = Duration.ofMillis(250);
  private static final int LOCK_POLLS = 120;
  private static final Duration SLOWEST_HEARTBEAT = Duration.ofSeconds(10);

  private final Transactions transactions;
  private final long id;
  private final ScheduledFuture<?> heartbeats;
  private volatile Optional<Transactions.Lock> lock = Optional.empty();
  private volatile boolean lost;

  CompactionTxn(Services services, ScheduledExecutorService timer, String agent)
      throws MetastoreException {
    transactions = services.metastore().transactions();
    id = transactions.openCompaction(agent);
    long period =
        Math.min(
            SLOWEST_HEARTBEAT.toMillis(),
            services.config().get(Settings.TXN_TIMEOUT).toMillis() / 4);
    heartbeats = timer.scheduleWithFixedDelay(this::beat, period, period, TimeUnit.MILLISECONDS);
  }

  long id() {
    return id;
  }

  void lock(Target target, String agent, Progress progress) throws IOException {
    Transactions.Lock asked = transactions.lockForCompaction(id, target, agent);
    for (int polls = 0; !asked.acquired(); polls++) {
      if (polls == LOCK_POLLS) {
        throw new CompactionException(
            CompactionException.Code.CANCELLED,
            "Another statement or worker holds a lock on " + target + ". See SHOW LOCKS.");
      }
      progress.advance(0);
      java.util.concurrent.locks.LockSupport.parkNanos(LOCK_POLL.toNanos());
      asked = transactions.check(asked);
    }
    lock = Optional.of(asked);
  }

  /** Asks the metastore now, because a paused process may have missed its time-out. */
  void confirm() throws IOException {
    lost |= !transactions.heartbeat(id, lock);
    requireAlive();
  }

  void requireAlive() throws CompactionException {
    if (lost) {
      throw new CompactionException(
          CompactionException.Code.CANCELLED,
          "Its transaction " + id + " was aborted or timed out.");
    }
  }

  private void beat() {
    try {
      if (!transactions.heartbeat(id, lock)) {
        lost = true;
      }
    } catch (MetastoreException | RuntimeException e) {
      LOG.warn("Missed a heartbeat of transaction {}: {}", id, Messages.of(e));
    }
  }

  @Override
  public void close() {
    heartbeats.cancel(false);
  }
}
