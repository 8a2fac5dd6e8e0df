package acidcompactor.service;

import acidcompactor.metastore.Identity;
import acidcompactor.metastore.Leases;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metrics.Level;
import acidcompactor.metrics.Metrics;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets one daemon of many play a role. It saves work, and no rule of safety rests on it: two
 * initiators or cleaners at once do no harm.
 */
public final class Leadership {
  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

  private final Role role;
  private final String name;
  private final String agent;
  private final Leases leases;
  private final HeartbeatWatch holdersWatch;
  private final Metrics metrics;
  private volatile OptionalLong lease = OptionalLong.empty();
  private boolean resigned;

  public Leadership(
      Role role, Leases leases, Identity identity, HeartbeatWatch holdersWatch, Metrics metrics) {
    this.role = role;
    this.name = lockName(role);
    this.agent = identity.agent(role.toString());
    this.leases = leases;
    this.holdersWatch = holdersWatch;
    this.metrics = metrics;
  }

  private static String lockName(Role role) {
    return "leader-" + role;
  }

  /** Whether any daemon has renewed the lease of a role lately. */
  public static boolean isHeld(Role role, Metastore metastore, Identity identity, Duration timeout)
      throws MetastoreException {
    List<Leases.Holder> holders = metastore.leases().holders(lockName(role));
    Instant longAgo = metastore.now().minus(timeout);
    return holders.stream()
        .anyMatch(
            holder ->
                holder.lastHeartbeat().isAfter(longAgo) && !identity.knowsToBeDead(holder.agent()));
  }

  public Role role() {
    return role;
  }

  public boolean leads() {
    return lease.isPresent();
  }

  /** Renews the lease, or takes it if it is free or its holder is dead. Says whether we lead. */
  public synchronized boolean confirm() throws MetastoreException {
    boolean leads = renewOrTake();
    metrics.set(Level.LEADER, leads ? 1 : 0, "role", role.toString());
    return leads;
  }

  private boolean renewOrTake() throws MetastoreException {
    if (lease.isPresent() && !leases.renew(lease.getAsLong())) {
      LOG.warn("No longer the {}: the lease ran out.", role);
      lease = OptionalLong.empty();
    }
    if (lease.isPresent() || resigned) {
      return lease.isPresent();
    }
    List<Leases.Holder> holders = leases.holders(name);
    holdersWatch.forgetAllBut(holders.stream().map(Leases.Holder::id));
    boolean free = true;
    for (Leases.Holder holder : holders) {
      if (holdersWatch.isDead(holder.id(), holder.agent(), Optional.of(holder.lastHeartbeat()))) {
        leases.release(holder.id());
      } else {
        free = false;
      }
    }
    lease = free ? leases.tryAcquire(name, agent) : lease;
    lease.ifPresent(id -> LOG.info("Leading as the {}.", role));
    return lease.isPresent();
  }

  public synchronized void resign() throws MetastoreException {
    resigned = true;
    if (lease.isPresent()) {
      leases.release(lease.getAsLong());
      lease = OptionalLong.empty();
    }
  }
}
