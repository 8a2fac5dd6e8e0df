package acidcompactor.service;

import acidcompactor.metastore.Identity;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Notices that someone's heartbeat has stopped. It times the silence by itself, so it does not
 * matter how far our clock is from the metastore's.
 */
public final class HeartbeatWatch {
  private final Identity identity;
  private final InstantSource steadyClock;
  private final Duration timeout;
  private final Map<Long, Heard> heard = new HashMap<>();

  private record Heard(Optional<Instant> beat, Instant since) {}

  public HeartbeatWatch(Identity identity, InstantSource steadyClock, Duration timeout) {
    this.identity = identity;
    this.steadyClock = steadyClock;
    this.timeout = timeout;
  }

  /** Whether an agent is known to be dead, or has shown the same beat for a whole time-out. */
  public boolean isDead(long id, String agent, Optional<Instant> beat) {
    Instant now = steadyClock.instant();
    Heard last =
        heard.merge(id, new Heard(beat, now), (old, next) -> old.beat.equals(beat) ? old : next);
    return identity.knowsToBeDead(agent) || !now.isBefore(last.since.plus(timeout));
  }

  public void forgetAllBut(Stream<Long> ids) {
    heard.keySet().retainAll(ids.collect(Collectors.toSet()));
  }
}
