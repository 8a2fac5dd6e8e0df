package acidcompactor.config;

import java.util.List;
import java.util.function.Function;

/**
 * One setting.
 *
 * @param keys its spellings. Within one file the last wins, as {@code metastore.} does in Hive.
 * @param parser throws {@link IllegalArgumentException} with what it expected
 */
public record Setting<T>(
    List<String> keys, String defaultText, Function<String, T> parser, String help) {
  public String key() {
    return keys.get(0);
  }

  public T defaultValue() {
    return parser.apply(defaultText);
  }
}
