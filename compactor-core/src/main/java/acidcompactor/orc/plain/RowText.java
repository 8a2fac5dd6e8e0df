package acidcompactor.orc.plain;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/**
 * Values as Hive prints them, with backslash, tab and line ends escaped so that a row is a line.
 */
public final class RowText {
  private static final DateTimeFormatter TIMESTAMP =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
          .toFormatter(Locale.ROOT);

  private RowText() {}

  public static List<String> fields(TypeDescription rowType, List<@Nullable Object> row) {
    List<String> fields = new ArrayList<>();
    for (int i = 0; i < row.size(); i++) {
      TypeDescription type = rowType.getChildren().get(i);
      Object value = row.get(i);
      if (value == null) {
        fields.add("NULL");
      } else {
        fields.add(value instanceof List<?> ? of(type, value) : escape(of(type, value)));
      }
    }
    return fields;
  }

  /** One value, not escaped. A nested one looks like JSON, but its map keys keep their type. */
  public static String of(TypeDescription type, Object value) {
    return value instanceof List<?> ? json(type, value) : scalar(type, value);
  }

  private static String json(TypeDescription type, @Nullable Object value) {
    if (value == null) {
      return "null";
    }
    if (!(value instanceof List<?> items)) {
      return value instanceof Number || value instanceof Boolean
          ? scalar(type, value)
          : quote(scalar(type, value));
    }
    List<TypeDescription> children = type.getChildren();
    if (type.getCategory() == TypeDescription.Category.UNION) {
      int tag = ((Long) items.get(0)).intValue();
      return "{" + tag + ":" + json(children.get(tag), items.get(1)) + "}";
    }
    boolean array = type.getCategory() == TypeDescription.Category.LIST;
    StringJoiner text = array ? new StringJoiner(",", "[", "]") : new StringJoiner(",", "{", "}");
    for (int i = 0; i < items.size(); i++) {
      if (array) {
        text.add(json(children.get(0), items.get(i)));
      } else if (type.getCategory() == TypeDescription.Category.MAP) {
        List<?> entry = (List<?>) items.get(i);
        text.add(json(children.get(0), entry.get(0)) + ":" + json(children.get(1), entry.get(1)));
      } else {
        text.add(quote(type.getFieldNames().get(i)) + ":" + json(children.get(i), items.get(i)));
      }
    }
    return text.toString();
  }

  public static String escape(String text) {
    return text.replace("\\", "\\\\")
        .replace("\t", "\\t")
        .replace("\n", "\\n")
        .replace("\r", "\\r");
  }

  private static String scalar(TypeDescription type, Object value) {
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      String text = new String(bytes, UTF_8);
      return switch (type.getCategory()) {
        case STRING, VARCHAR -> text;
        case CHAR ->
            text
                + " "
                    .repeat(
                        Math.max(0, type.getMaxLength() - text.codePointCount(0, text.length())));
        default -> HexFormat.of().withUpperCase().formatHex(bytes);
      };
    }
    if (value instanceof LocalDateTime timestamp) {
      boolean instant = type.getCategory() == TypeDescription.Category.TIMESTAMP_INSTANT;
      return TIMESTAMP.format(timestamp) + (instant ? " UTC" : "");
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
  }

  private static String quote(String text) {
    return '"' + escape(text).replace("\"", "\\\"") + '"';
  }
}
