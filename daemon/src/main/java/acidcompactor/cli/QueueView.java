package acidcompactor.cli;

import acidcompactor.metastore.QueueEntry;
import acidcompactor.model.Secrets;
import java.util.List;
import java.util.Optional;

/** Queue entries as rows of text. */
final class QueueView {

  private QueueView() {}

  /** As {@code SHOW COMPACTIONS} lists them. */
  static List<List<String>> rows(List<QueueEntry> entries) {
    return Rows.of(
        List.of(
            "id", "database", "table", "partition", "type", "state", "pool", "enqueued", "message"),
        entries,
        entry ->
            List.of(
                entry.id(),
                entry.target().table().database(),
                entry.target().table().table(),
                entry.target().partition(),
                entry.request().type(),
                entry.status(),
                entry.request().pool(),
                entry.times().enqueued(),
                detail(entry)));
  }

  static Optional<String> detail(QueueEntry entry) {
    return entry
        .percent()
        .map(
            percent -> percent + "%" + entry.note().application().map(id -> " in " + id).orElse(""))
        .or(() -> entry.message().map(Secrets::hide));
  }

  static String name(QueueEntry entry) {
    return "Compaction %d (%s) of %s".formatted(entry.id(), entry.request().type(), entry.target());
  }
}
