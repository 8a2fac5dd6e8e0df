package acidcompactor.metastore;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the queue stores a request's properties: {@code count:}, then {@code length:text} for each
 * key and value.
 */
public final class PropertiesText {
  private PropertiesText() {}

  public static String encode(Map<String, String> properties) {
    StringBuilder text = new StringBuilder(properties.size() + ":");
    properties.forEach(
        (key, value) -> text.append(key.length() + ":" + key + value.length() + ":" + value));
    return text.toString();
  }

  public static Map<String, String> decode(@Nullable String encoded) {
    List<String> items = new ArrayList<>();
    Map<String, String> properties = new HashMap<>();
    if (encoded == null) {
      return properties;
    }
    Matcher length = Pattern.compile("(\\d{1,9}):").matcher(encoded);
    int at = encoded.indexOf(':') + 1;
    while (length.region(at, encoded.length()).lookingAt()) {
      at = Math.min(encoded.length(), length.end() + Integer.parseInt(length.group(1)));
      items.add(encoded.substring(length.end(), at));
    }
    for (int i = 0; i + 1 < items.size(); i += 2) {
      properties.put(items.get(i), items.get(i + 1));
    }
    return properties;
  }
}
