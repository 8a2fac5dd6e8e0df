package acidcompactor.service;

import acidcompactor.config.Config;
import acidcompactor.metastore.Identity;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.PartitionNames;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.Table;
import acidcompactor.metastore.Target;
import acidcompactor.model.CompactionException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Requests that a person makes: checked, queued and, if they wish, awaited. */
public final class Requests {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final int POLLS_FOR_A_SUCCESSOR = 40;

  private final Metastore metastore;
  private final Config config;
  private final String agent;

  /**
   * A request's entry in the queue.
   *
   * @param duplicate whether the entry was there already
   */
  public record Queued(QueueEntry entry, boolean duplicate) {}

  public Requests(Metastore metastore, Config config, Identity identity) {
    this.metastore = metastore;
    this.config = config;
    // Hive's tools recognise a manual request by this ending.
    this.agent = identity.agent("manual");
  }

  /** Queues the table, or each of its partitions that has the given values. */
  public List<Queued> submit(Request request, Map<String, String> partitionValues)
      throws IOException {
    Table table = Lookup.transactionalTable(metastore.catalog(), request.target().table());
    Map<String, String> database = metastore.catalog().databaseProperties(table.name().database());
    Optional<String> pool = request.pool().or(new TablePolicy(config, table, database)::pool);
    List<Queued> queued = new ArrayList<>();
    for (Target target : targets(table, partitionValues)) {
      OptionalLong id =
          metastore
              .queue()
              .submit(new Request(target, request.type(), pool, request.properties()), agent);
      Optional<QueueEntry> entry =
          id.isPresent() ? metastore.queue().find(id.getAsLong()) : latest(target, 0);
      queued.add(new Queued(entry.orElseThrow(() -> vanished(target)), id.isEmpty()));
    }
    return queued;
  }

  /** Waits until a worker has ended an entry, following it if it is handed back. */
  public QueueEntry await(QueueEntry entry) throws IOException {
    QueueEntry current = entry;
    for (int patience = POLLS_FOR_A_SUCCESSOR; patience > 0 && !hasEnded(current); ) {
      java.util.concurrent.locks.LockSupport.parkNanos(POLL.toNanos());
      QueueEntry next;
      if (Messages.isHandedBack(current)) {
        next = latest(entry.target(), current.id()).orElse(current);
        patience = next.id() == current.id() ? patience - 1 : POLLS_FOR_A_SUCCESSOR;
      } else {
        next = metastore.queue().find(current.id()).orElseThrow(() -> vanished(entry.target()));
      }

      current = next;
    }
    return current;
  }

  private static boolean hasEnded(QueueEntry entry) {
    return entry.state() == QueueEntry.State.READY_FOR_CLEANING
        ? entry.commit().isPresent() || entry.request().type().isEmpty()
        : !entry.state().isPending() && !Messages.isHandedBack(entry);
  }

  private Optional<QueueEntry> latest(Target target, long after) throws MetastoreException {
    return metastore.queue().of(target.table()).stream()
        .filter(entry -> entry.target().equals(target) && entry.id() > after)
        .max(
            Comparator.comparing((QueueEntry entry) -> entry.times().ended().isEmpty())
                .thenComparingLong(QueueEntry::id));
  }

  private List<Target> targets(Table table, Map<String, String> values) throws IOException {
    for (String key : values.keySet()) {
      if (!table.partitionKeys().contains(key)) {
        throw CompactionException.refused(
            table.name()
                + (table.isPartitioned()
                    ? " is partitioned by " + table.partitionKeys() + ", not by " + key + "."
                    : " is not partitioned. Leave out PARTITION."));
      }
    }
    if (!table.isPartitioned()) {
      return List.of(Target.of(table.name()));
    }
    List<Target> targets =
        metastore.catalog().partitionNames(table.name()).stream()
            .filter(name -> PartitionNames.parse(name).entrySet().containsAll(values.entrySet()))
            .map(name -> new Target(table.name(), Optional.of(name)))
            .toList();
    if (targets.isEmpty()) {
      throw CompactionException.refused(
          table.name()
              + " has no partition"
              + (values.isEmpty() ? "" : " with " + values)
              + ". Check it with SHOW PARTITIONS.");
    }
    return targets;
  }

  private static CompactionException vanished(Target target) {
    return CompactionException.conflict(
        "The request for " + target + " has left the queue. Was it dropped or renamed?");
  }
}
