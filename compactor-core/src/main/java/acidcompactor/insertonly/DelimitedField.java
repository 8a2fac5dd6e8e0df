package acidcompactor.insertonly;

import static java.nio.charset.StandardCharsets.UTF_8;

import acidcompactor.model.SortColumn;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads a sort column from a line of Hive's plain delimited text. */
public final class DelimitedField {
  /** The property that names a table's SerDe. */
  public static final String SERDE = "serialization.lib";

  private static final String DELIMITED = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";

  private DelimitedField() {}

  /** Empty unless the field's place and order are beyond doubt. */
  static Optional<RowFormat.Key<byte[]>> key(FileLayout layout, SortColumn column) {
    Map<String, String> properties = layout.properties();
    int position = layout.positionOf(column).orElse(-1);
    if (position < 0
        || !DELIMITED.equals(properties.get(SERDE))
        || Stream.of(
                "escape.delim", "serialization.encoding", "serialization.last.column.takes.rest")
            .anyMatch(properties::containsKey)) {
      return Optional.empty();
    }
    String delimiter =
        properties.getOrDefault(
            "field.delim", properties.getOrDefault("serialization.format", "1"));
    if (delimiter.isEmpty()) {
      return Optional.empty();
    }
    int separator =
        delimiter.matches("-?\\d{1,3}") ? Integer.parseInt(delimiter) : delimiter.charAt(0);
    ByteBuffer nullText = UTF_8.encode(properties.getOrDefault("serialization.null.format", "\\N"));
    Function<byte[], Optional<ByteBuffer>> field =
        line -> field(line, (byte) separator, position).filter(text -> !text.equals(nullText));
    return switch (layout.columns().orElseThrow().getChildren().get(position).getCategory()) {
      case STRING, VARCHAR, DATE -> Optional.of(line -> field.apply(line).orElse(null));
      case BYTE, SHORT, INT, LONG, DECIMAL ->
          Optional.of(line -> field.apply(line).flatMap(DelimitedField::number).orElse(null));
      default -> Optional.empty();
    };
  }

  private static Optional<ByteBuffer> field(byte[] line, byte separator, int position) {
    int index = 0;
    int start = 0;
    for (int at = 0; at <= line.length; at++) {
      if (at == line.length || line[at] == separator) {
        if (index++ == position) {
          return Optional.of(ByteBuffer.wrap(line, start, at - start));
        }
        start = at + 1;
      }
    }
    return Optional.empty();
  }

  private static Optional<BigDecimal> number(ByteBuffer text) {
    try {
      return Optional.of(new BigDecimal(UTF_8.decode(text).toString()));
    } catch (NumberFormatException readAsNull) {
      return Optional.empty();
    }
  }
}
