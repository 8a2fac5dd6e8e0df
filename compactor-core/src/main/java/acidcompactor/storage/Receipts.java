package acidcompactor.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import acidcompactor.model.CompactionException;
import acidcompactor.model.CompactionType;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.Receipt;
import acidcompactor.model.TableIdentity;
import acidcompactor.model.TxnId;
import acidcompactor.model.Verification;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A receipt as a file. docs/compatibility.md describes it; fields may be added, never changed. */
public final class Receipts {
  public static final String NAME = "_compaction_receipt.json";
  private static final int VERSION = 1;
  private static final Logger LOG = LoggerFactory.getLogger(Receipts.class);

  private Receipts() {}

  /** Puts a copy into each of the outputs. */
  public static void write(Staging staging, Receipt receipt) throws IOException {
    byte[] json = encode(receipt).toString().getBytes(UTF_8);
    for (DirectoryName output : receipt.outputs()) {
      try (OutputStream out = staging.create(output + "/" + NAME)) {
        out.write(json);
      }
    }
  }

  /**
   * Empty if it has gone, is damaged, is of a later version, or was written for a directory of
   * another name. The directory must then prove itself as one without a receipt does.
   */
  public static Optional<Receipt> read(Location partition, DirectoryName output)
      throws IOException {
    String path = output + "/" + NAME;
    try (InputStream in = partition.fs().open(partition.resolve(path))) {
      JsonObject json =
          JsonParser.parseString(new String(in.readAllBytes(), UTF_8)).getAsJsonObject();
      return Optional.of(json)
          .filter(found -> number(found, "version") == VERSION)
          .map(Receipts::decode)
          .filter(receipt -> receipt.outputs().contains(output));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    } catch (RuntimeException e) {
      LOG.warn(
          "Ignoring the damaged {}: {}", partition.display(path), CompactionException.describe(e));
      return Optional.empty();
    }
  }

  private static JsonObject encode(Receipt receipt) {
    JsonObject json = new JsonObject();
    json.addProperty("version", VERSION);
    receipt.origin().ifPresent(origin -> json.add("origin", encode(origin)));
    json.addProperty("type", receipt.type().toString());
    json.addProperty("verification", receipt.verification().name().toLowerCase(Locale.ROOT));
    json.addProperty("started", receipt.started().toString());
    json.addProperty("finished", receipt.finished().toString());
    json.addProperty("rowsIn", receipt.rows().rowsIn());
    json.addProperty("rowsOut", receipt.rows().rowsOut());
    json.addProperty("deletesIn", receipt.rows().deletesIn());
    json.addProperty("deletesOut", receipt.rows().deletesOut());
    json.add("outputs", array(receipt.outputs(), name -> new JsonPrimitive(name.text())));
    json.add(
        "files", array(receipt.files(), f -> file(f.path(), f.length(), "crc32c", f.crc32c())));
    json.add("inputs", array(receipt.inputs(), Receipts::encode));
    json.add("superseded", array(receipt.superseded(), Receipts::encode));
    return json;
  }

  private static JsonObject encode(Receipt.Origin origin) {
    JsonObject json = new JsonObject();
    json.addProperty("target", origin.target());
    origin.table().id().ifPresent(id -> json.addProperty("tableId", id));
    json.addProperty("tableCreated", origin.table().created().toString());
    json.addProperty("compaction", origin.compaction());
    json.addProperty("txn", origin.txn().value());
    return json;
  }

  private static JsonObject encode(Receipt.Seen file) {
    return file(file.path(), file.length(), "modified", file.modified());
  }

  private static JsonObject file(String path, long length, String name, long value) {
    JsonObject json = new JsonObject();
    json.addProperty("path", path);
    json.addProperty("length", length);
    json.addProperty(name, value);
    return json;
  }

  private static <T> JsonArray array(List<T> items, Function<T, JsonElement> encoding) {
    JsonArray array = new JsonArray();
    items.forEach(item -> array.add(encoding.apply(item)));
    return array;
  }

  private static Receipt decode(JsonObject json) {
    return new Receipt(
        Optional.ofNullable(json.getAsJsonObject("origin")).map(Receipts::origin),
        CompactionType.valueOf(text(json, "type").toUpperCase(Locale.ROOT)),
        each(json, "outputs").map(n -> DirectoryName.parse(n.getAsString()).orElseThrow()).toList(),
        each(json, "files")
            .map(JsonElement::getAsJsonObject)
            .map(
                f -> new Receipt.Written(text(f, "path"), number(f, "length"), number(f, "crc32c")))
            .toList(),
        seen(json, "inputs"),
        seen(json, "superseded"),
        new Receipt.Rows(
            number(json, "rowsIn"),
            number(json, "rowsOut"),
            number(json, "deletesIn"),
            number(json, "deletesOut")),
        Verification.valueOf(text(json, "verification").toUpperCase(Locale.ROOT)),
        Instant.parse(text(json, "started")),
        Instant.parse(text(json, "finished")));
  }

  private static Receipt.Origin origin(JsonObject json) {
    return new Receipt.Origin(
        new TableIdentity(
            json.has("tableId") ? OptionalLong.of(number(json, "tableId")) : OptionalLong.empty(),
            Instant.parse(text(json, "tableCreated"))),
        text(json, "target"),
        number(json, "compaction"),
        new TxnId(number(json, "txn")));
  }

  private static List<Receipt.Seen> seen(JsonObject json, String name) {
    return each(json, name)
        .map(JsonElement::getAsJsonObject)
        .map(f -> new Receipt.Seen(text(f, "path"), number(f, "length"), number(f, "modified")))
        .toList();
  }

  private static Stream<JsonElement> each(JsonObject json, String name) {
    return json.getAsJsonArray(name).asList().stream();
  }

  private static String text(JsonObject json, String name) {
    return json.get(name).getAsString();
  }

  private static long number(JsonObject json, String name) {
    return json.get(name).getAsLong();
  }
}
