package acidcompactor.service;

import acidcompactor.config.Config;
import acidcompactor.config.Settings;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.metastore.Transaction;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteIds;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Queues the partitions that are due for compaction. Between full passes it looks only at tables
 * whose write ids or queue entries have changed. Used by one thread at a time.
 */
public final class Initiator {
  /** Marks a request that need not merge anything. */
  static final String ABORTS_ONLY = "acid.compactor.aborts.only";

  private static final Logger LOG = LoggerFactory.getLogger(Initiator.class);

  private final Listings listings;
  private final Services services;
  private final Metastore metastore;
  private final Config config;
  private final Ranking ranking = new Ranking();
  private final Map<TableName, Object> settledAt = new HashMap<>();
  private final Map<TableName, Watched> watched = new HashMap<>();
  private Instant nextFullPass = Instant.MIN;

  /** What is known of a table's partitions holds only for as long as its rules stay the same. */
  private record Watched(Object rules, PartitionWatch partitions) {}

  public Initiator(Services services) {
    this.listings = new Listings(services.fileSystems());
    this.services = services.with(listings);
    this.metastore = services.metastore();
    this.config = services.config();
  }

  /** Returns how many tables or partitions it could not judge. */
  public int pass() throws IOException {
    long start = System.nanoTime();
    long calls = metastore.callsOfThisThread();
    long listed = listings.count();
    int failures = queueWhatIsDue();
    LOG.info(
        "The initiator's pass took {} ms, {} metastore calls and {} listings.",
        Duration.ofNanos(System.nanoTime() - start).toMillis(),
        metastore.callsOfThisThread() - calls,
        listings.count() - listed);
    return failures;
  }

  private int queueWhatIsDue() throws IOException {
    Instant now = services.clock().instant();
    if (!now.isBefore(nextFullPass)) {
      settledAt.clear();
      watched.clear();
      nextFullPass = now.plus(config.get(Settings.FULL_PASS_INTERVAL));
    }
    List<QueueEntry> queue = metastore.queue().all();
    Map<TableName, List<QueueEntry>> entries =
        queue.stream().collect(Collectors.groupingBy(entry -> entry.target().table()));
    Txns txns = metastore.transactions().snapshot();
    Set<Long> overdue = overdueAborts(txns, now);
    List<TableCheck.Result> results = new ArrayList<>();
    int failures = 0;
    for (String database : metastore.catalog().databases()) {
      Map<String, String> properties = metastore.catalog().databaseProperties(database);
      for (Map.Entry<TableName, WriteIds> table :
          metastore
              .transactions()
              .writeMarks(metastore.catalog().managedTables(database), txns)
              .entrySet()) {
        TableName name = table.getKey();
        WriteIds writes = table.getValue();
        List<QueueEntry> own = entries.getOrDefault(name, List.of());
        // An abort ages by itself, and the metastore may be showing only the first of them.
        Object aborts = writes.aborted().isEmpty() ? Set.of() : List.of(txns.aborted(), overdue);
        Object state = List.of(writes, properties, own, aborts);
        if (!state.equals(settledAt.get(name))
            && !isolated(
                Target.of(name),
                () ->
                    results.add(
                        look(
                            name, properties, own, overdue, !writes.aborted().isEmpty(), state)))) {
          failures++;
        }
      }
    }
    List<Candidate> due = results.stream().flatMap(result -> result.candidates().stream()).toList();
    for (Candidate candidate : ranking.choose(due, queue, config.get(Settings.QUEUED_PER_TABLE))) {
      failures += isolated(candidate.request().target(), () -> submit(candidate)) ? 0 : 1;
    }
    return failures + results.stream().mapToInt(TableCheck.Result::failures).sum();
  }

  private Set<Long> overdueAborts(Txns txns, Instant now) throws MetastoreException {
    Duration age = config.get(Settings.ABORTED_AGE);
    if (age.isNegative() || txns.aborted().isEmpty()) {
      return Set.of();
    }
    return metastore.transactions().list().stream()
        .filter(txn -> txn.aborted() && !txn.started().isAfter(now.minus(age)))
        .map(Transaction::id)
        .collect(Collectors.toSet());
  }

  private TableCheck.Result look(
      TableName name,
      Map<String, String> database,
      List<QueueEntry> entries,
      Set<Long> overdue,
      boolean hasAborts,
      Object state)
      throws IOException {
    settledAt.remove(name);
    Optional<TablePolicy> policy =
        metastore
            .catalog()
            .table(name)
            .filter(table -> table.kind().isPresent())
            .map(table -> new TablePolicy(config, table, database))
            .filter(found -> !found.isCatchingUp() && (found.allowsAutoCompaction() || hasAborts));
    TableCheck.Result result = TableCheck.Result.NOTHING;
    if (policy.isPresent()) {
      Object rules =
          List.of(
              policy.get().table().id(),
              policy.get().thresholds(),
              policy.get().allowsAutoCompaction());
      Watched watch = watched.get(name);
      if (watch == null || !watch.rules.equals(rules)) {
        watch = new Watched(rules, new PartitionWatch(services));
        watched.put(name, watch);
      }
      result = new TableCheck(services, policy.get(), entries, overdue).run(watch.partitions);
    }
    if (result.settled()) {
      settledAt.put(name, state);
    }
    return result;
  }

  private void submit(Candidate candidate) throws MetastoreException {
    Request request = candidate.request();
    OptionalLong id = metastore.queue().submit(request, services.identity().agent("initiator"));
    if (id.isPresent()) {
      services.metrics().requested(request.type().orElseThrow());
      LOG.info(
          "Queued {} compaction {}. {}", request.typeName(), id.getAsLong(), candidate.reason());
    }
  }

  /** Runs a step so that only an outage stops the pass. Returns whether it succeeded. */
  static boolean isolated(Target target, Loop.Step step) throws IOException {
    return LogContext.of(
        target,
        OptionalLong.empty(),
        () -> {
          try {
            step.run();
            return true;
          } catch (IOException | RuntimeException e) {
            if (e instanceof MetastoreException failure && failure.isOutage()) {
              throw failure;
            }
            LOG.warn("Cannot judge or queue {}: {}", target, Messages.of(e));
            return false;
          }
        });
  }
}
