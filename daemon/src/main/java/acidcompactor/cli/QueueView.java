package acidcompactor.cli;

import acidcompactor.metastore.QueueEntry;
import acidcompactor.model.Secrets;
import acidcompactor.service.Messages;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** Queue entries as rows of text. */
final class QueueView {
  static final String NONE = "-";

  private QueueView() {}

  /** As {@code SHOW COMPACTIONS} lists them. */
  static List<List<String>> rows(List<QueueEntry> entries) {
    return table(
        List.of(
            "id", "database", "table", "partition", "type", "state", "pool", "enqueued", "message"),
        entries,
        entry ->
            List.of(
                entry.id(),
                entry.target().table().database(),
                entry.target().table().table(),
                entry.target().partition(),
                entry.request().typeName(),
                Messages.status(entry),
                entry.request().pool(),
                entry.times().enqueued(),
                detail(entry)));
  }

  static Optional<String> detail(QueueEntry entry) {
    return Messages.percent(entry)
        .map(
            percent ->
                percent + "%" + Messages.application(entry).map(id -> " in " + id).orElse(""))
        .or(() -> entry.message().map(Secrets::hide));
  }

  static String name(QueueEntry entry) {
    return "Compaction %d (%s) of %s"
        .formatted(entry.id(), entry.request().typeName(), entry.target());
  }

  static <T> List<List<String>> table(
      List<String> heading, List<T> items, Function<T, List<Object>> cells) {
    List<List<String>> rows = new ArrayList<>(List.of(heading));
    items.forEach(item -> rows.add(cells.apply(item).stream().map(QueueView::cell).toList()));
    return rows;
  }

  private static String cell(Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.map(QueueView::cell).orElse(NONE);
    }
    if (value instanceof OptionalLong optional) {
      return optional.isPresent() ? Long.toString(optional.getAsLong()) : NONE;
    }
    if (value instanceof Duration age) {
      long seconds = age.toSeconds();
      return seconds < 120
          ? seconds + "s"
          : seconds < 7200 ? age.toMinutes() + "m" : age.toHours() + "h";
    }
    return value instanceof Instant time
        ? time.truncatedTo(ChronoUnit.SECONDS).toString()
        : value.toString();
  }
}
