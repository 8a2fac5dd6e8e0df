package acidcompactor.cli;

import acidcompactor.metastore.QueueEntry;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Queue entries as text and as JSON. */
final class QueueView {
  private static final String NONE = "-";

  private QueueView() {}

  static List<List<String>> rows(List<QueueEntry> entries) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of(
            "id",
            "database",
            "table",
            "partition",
            "type",
            "state",
            "pool",
            "enqueued",
            "message"));
    for (QueueEntry entry : entries) {
      rows.add(
          List.of(
              Long.toString(entry.id()),
              entry.target().table().database(),
              entry.target().table().table(),
              entry.target().partition().orElse(NONE),
              entry.request().typeName(),
              entry.state().toString(),
              entry.request().pool().orElse(NONE),
              entry
                  .times()
                  .enqueued()
                  .map(time -> time.truncatedTo(ChronoUnit.SECONDS).toString())
                  .orElse(NONE),
              entry.message().orElse(NONE)));
    }
    return rows;
  }

  static JsonObject json(List<QueueEntry> entries) {
    JsonArray list = new JsonArray();
    for (QueueEntry entry : entries) {
      JsonObject item = new JsonObject();
      item.addProperty("id", entry.id());
      item.addProperty("database", entry.target().table().database());
      item.addProperty("table", entry.target().table().table());
      add(item, "partition", entry.target().partition());
      item.addProperty("type", entry.request().typeName());
      item.addProperty("state", entry.state().toString());
      add(item, "pool", entry.request().pool());
      add(item, "initiator", entry.initiator());
      add(item, "worker", entry.worker());
      add(item, "enqueued", entry.times().enqueued());
      add(item, "started", entry.times().started());
      add(item, "ended", entry.times().ended());
      add(item, "message", entry.message());
      list.add(item);
    }
    JsonObject result = new JsonObject();
    result.add("compactions", list);
    return result;
  }

  private static void add(JsonObject item, String name, Optional<?> value) {
    item.addProperty(name, value.map(Object::toString).orElse(null));
  }
}
