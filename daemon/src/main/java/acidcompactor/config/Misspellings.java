package acidcompactor.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import org.apache.commons.lang3.StringUtils;

/** Finds keys that will not do what their author meant. Values are never shown. */
public final class Misspellings {
  private static final int MOST_TYPOS = 2;

  private Misspellings() {}

  /** Keys with our prefix that we do not know, and near misses of Hive's keys. */
  public static List<String> unknownKeys(Config config) {
    List<String> known = Settings.all().stream().flatMap(s -> s.keys().stream()).toList();
    List<String> found = new ArrayList<>();
    for (Config.Layer layer : config.layers()) {
      for (String key : new TreeSet<>(layer.values().keySet())) {
        if (key.toLowerCase(Locale.ROOT).matches("acid\\..*|(hive|metastore)\\.comp.*")
            && !known.contains(key)
            && PoolKeys.poolIn(key).isEmpty()) {
          Optional<String> meant =
              known.stream()
                  .filter(name -> distance(key, name) <= MOST_TYPOS)
                  .min(Comparator.comparingInt(name -> distance(key, name)));
          if (meant.isPresent() || key.startsWith(Settings.OUR_PREFIX)) {
            found.add(
                "Ignoring the unknown setting "
                    + key
                    + " in "
                    + layer.source()
                    + "."
                    + meant.map(name -> " Did you mean " + name + "?").orElse(""));
          }
        }
      }
    }
    return found;
  }

  /** Two spellings of one setting that disagree within one file. */
  public static List<String> clashes(Config config) {
    List<String> found = new ArrayList<>();
    for (Config.Layer layer : config.layers()) {
      for (Setting<?> setting : Settings.all()) {
        List<String> keys =
            setting.keys().stream()
                .filter(key -> !layer.values().getOrDefault(key, "").isBlank())
                .toList();
        if (keys.stream()
                .map(key -> meaning(setting, layer.values().getOrDefault(key, "")))
                .distinct()
                .count()
            > 1) {
          found.add(
              "%s disagree in %s, and the last wins. Remove one."
                  .formatted(String.join(" and ", keys), layer.source()));
        }
      }
    }
    return found;
  }

  private static Object meaning(Setting<?> setting, String text) {
    try {
      return setting.parser().apply(text.strip());
    } catch (IllegalArgumentException e) {
      return text;
    }
  }

  /** Levenshtein's, without regard to case. */
  @SuppressWarnings("deprecation") // Its successor is in a library that we do not ship.
  private static int distance(String typed, String known) {
    return StringUtils.getLevenshteinDistance(
        typed.toLowerCase(Locale.ROOT), known.toLowerCase(Locale.ROOT));
  }
}
