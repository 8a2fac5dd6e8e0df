package acidcompactor.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import acidcompactor.metastore.PartitionNames;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.TableName;
import acidcompactor.model.CompactionException;
import acidcompactor.service.Failures;
import acidcompactor.service.Services;
import acidcompactor.service.daemon.Daemon;
import acidcompactor.service.operator.Explainer;
import acidcompactor.service.operator.Overview;
import acidcompactor.view.ExplanationJson;
import acidcompactor.view.Json;
import acidcompactor.view.QueueJson;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code /api/v1}. */
final class Api {
  private static final Duration FRESH = Duration.ofSeconds(2);
  private static final int LARGEST_PAGE = 1000;

  private final Services services;
  private final Daemon daemon;
  private final Semaphore explaining = new Semaphore(1);
  private @Nullable Overview overview;
  private Instant overviewExpires = Instant.MIN;

  Api(Services services, Daemon daemon) {
    this.services = services;
    this.daemon = daemon;
  }

  Reply answer(String route, @Nullable String rawQuery) {
    try {
      Map<String, String> query = parse(Objects.requireNonNullElse(rawQuery, ""));
      return switch (route) {
        case "status" -> Reply.json(200, status());
        case "queue" -> Reply.json(200, entries(overview().live(), query));
        case "history" -> Reply.json(200, entries(history(), query));
        case "suspended" ->
            Reply.json(
                200, page("suspended", overview().suspended(), query, QueueJson::suspension));
        case "blockers" ->
            Reply.json(
                200,
                page(
                    "blockers",
                    List.copyOf(overview().blocked().entrySet()),
                    query,
                    by -> QueueJson.blocker(by.getKey()).with("entries", by.getValue().size())));
        case "explain" -> explain(query);
        default -> Reply.error(404, "There is no such route.");
      };
    } catch (IllegalArgumentException e) {
      return Reply.error(400, "The query is not valid: " + e.getMessage() + ".");
    } catch (IOException e) {
      return Reply.error(e instanceof CompactionException ? 404 : 503, Failures.sentence(e));
    }
  }

  private Json status() {
    List<String> readinessProblems = daemon.readinessProblems();
    return Json.object()
        .with("version", services.identity().version())
        .with("host", services.identity().host())
        .with("time", services.clock().instant())
        .with("mode", daemon.mode())
        .with("roles", daemon.roles())
        .with("leading", daemon.leading())
        .with("workers", daemon.workerCount())
        .with("ready", readinessProblems.isEmpty())
        .with("problems", readinessProblems)
        .withEach("worst", daemon.backlog().worst(10), QueueJson::standing)
        .withEach(
            "throughput",
            services.metrics().throughput().upTo(services.clock().instant()),
            minute ->
                Json.object()
                    .with("minute", minute.start())
                    .with("compactions", minute.compactions())
                    .with("bytes", minute.bytes()));
  }

  /** However many people watch, the metastore is asked seldom. */
  private synchronized Overview overview() throws IOException {
    if (overview == null || services.steadyClock().instant().isAfter(overviewExpires)) {
      overview = Overview.take(services);
      overviewExpires = services.steadyClock().instant().plus(FRESH);
    }
    return overview;
  }

  private List<QueueEntry> history() throws IOException {
    return overview().entries().stream()
        .filter(entry -> !entry.state().isLive())
        .sorted(Comparator.comparingLong(QueueEntry::id).reversed())
        .toList();
  }

  private static Json entries(List<QueueEntry> all, Map<String, String> query) {
    String search = query.getOrDefault("search", "").toLowerCase(Locale.ROOT);
    List<QueueEntry> found =
        all.stream()
            .filter(
                entry ->
                    (entry.target() + " " + entry.status())
                        .toLowerCase(Locale.ROOT)
                        .contains(search))
            .sorted(Comparator.comparing(entry -> entry.state() != QueueEntry.State.WORKING))
            .toList();
    Json counts = Json.object();
    all.stream()
        .collect(Collectors.groupingBy(QueueEntry::status, TreeMap::new, Collectors.counting()))
        .forEach(counts::with);
    return page("compactions", found, query, QueueJson::entry).with("counts", counts);
  }

  private static <T> Json page(
      String name, List<T> items, Map<String, String> query, Function<T, Json> view) {
    int offset = number(query, "offset", 0, Integer.MAX_VALUE);
    int limit = number(query, "limit", 100, LARGEST_PAGE);
    return Json.object()
        .with("total", items.size())
        .withEach(name, items.stream().skip(offset).limit(limit).toList(), view);
  }

  /** One at a time, as each lists every partition of its table. */
  private Reply explain(Map<String, String> query) throws IOException {
    String table = query.getOrDefault("table", "");
    if (table.isBlank()) {
      throw new IllegalArgumentException("table is missing");
    }
    String partition = query.getOrDefault("partition", "");
    Map<String, String> values =
        partition.isEmpty() ? Map.of() : PartitionNames.parseTyped(partition);
    int limit = number(query, "limit", 20, LARGEST_PAGE);
    if (!explaining.tryAcquire()) {
      return Reply.error(429, "Another table is being explained. Try again in a moment.");
    }
    try {
      return Reply.json(
          200,
          ExplanationJson.of(Explainer.explain(services, TableName.parse(table), values, limit)));
    } finally {
      explaining.release();
    }
  }

  private static int number(Map<String, String> query, String name, int otherwise, int most) {
    String text = query.getOrDefault(name, Integer.toString(otherwise));
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) > most) {
      throw new IllegalArgumentException(name + " must be a whole number up to " + most);
    }
    return Integer.parseInt(text);
  }

  private static Map<String, String> parse(String query) {
    Map<String, String> values = new HashMap<>();
    for (String pair : query.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        values.put(parts[0], URLDecoder.decode(parts[1], UTF_8));
      }
    }
    return values;
  }
}
