package acidcompactor.metastore;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Reads the properties of databases, tables and partitions, whose keys may be in upper case. */
public final class HiveProperties {
  private HiveProperties() {}

  public static Optional<String> find(Map<String, String> properties, String key) {
    return Optional.ofNullable(
            properties.getOrDefault(key, properties.get(key.toUpperCase(Locale.ROOT))))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  public static boolean isTrue(Map<String, String> properties, String key) {
    return find(properties, key).filter(Boolean::parseBoolean).isPresent();
  }
}
