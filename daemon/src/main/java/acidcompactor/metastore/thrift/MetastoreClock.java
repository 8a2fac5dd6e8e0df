package acidcompactor.metastore.thrift;

import acidcompactor.metastore.Identity;
import acidcompactor.metastore.Leases;
import acidcompactor.metastore.MetastoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/**
 * The time of the metastore's database. No call gives it, but a new lock is stamped with it. In
 * between such readings it goes on by our monotonic clock.
 */
final class MetastoreClock {
  private static final Duration GOOD_FOR = Duration.ofMinutes(1);

  private final Leases leases;
  private final Identity identity;
  private volatile Optional<Reading> latest = Optional.empty();

  private record Reading(Instant time, long nanos) {
    Duration age() {
      return Duration.ofNanos(System.nanoTime() - nanos);
    }
  }

  MetastoreClock(Leases leases, Identity identity) {
    this.leases = leases;
    this.identity = identity;
  }

  /** Never ahead of the metastore, so a wait that goes by it is never too short. */
  Instant now() throws MetastoreException {
    Optional<Reading> known = latest.filter(reading -> reading.age().compareTo(GOOD_FOR) < 0);
    Reading reading = known.isPresent() ? known.get() : read();
    latest = Optional.of(reading);
    return reading.time.plus(reading.age());
  }

  private Reading read() throws MetastoreException {
    String name = "clock-" + UUID.randomUUID();
    long lock =
        leases.tryAcquire(name, identity.agent("clock")).orElseThrow(MetastoreClock::unreadable);
    long nanos = System.nanoTime();
    try {
      return leases.holders(name).stream()
          .map(holder -> new Reading(holder.lastHeartbeat(), nanos))
          .findFirst()
          .orElseThrow(MetastoreClock::unreadable);
    } finally {
      leases.release(lock);
    }
  }

  private static MetastoreException unreadable() {
    return new MetastoreException(
        "The metastore did not show the lock by which we read its clock. See its log.", true, null);
  }
}
