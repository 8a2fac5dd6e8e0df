package acidcompactor.config;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.IntStream;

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
  private static int distance(String typed, String known) {
    String left = typed.toLowerCase(Locale.ROOT);
    String right = known.toLowerCase(Locale.ROOT);
    int[] row = IntStream.rangeClosed(0, right.length()).toArray();
    for (int i = 1; i <= left.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int k = 1; k <= right.length(); k++) {
        int replaced = diagonal + (left.charAt(i - 1) == right.charAt(k - 1) ? 0 : 1);
        diagonal = row[k];
        row[k] = Math.min(replaced, 1 + Math.min(row[k], row[k - 1]));
      }
    }
    return row[right.length()];
  }
}
