package acidcompactor.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Patterns such as {@code sales.*, *.tmp_*}. One without a dot names whole databases. */
public record TablePatterns(List<String> globs) {
  static TablePatterns parse(String text) {
    List<String> globs = new ArrayList<>();
    for (String glob : text.toLowerCase(Locale.ROOT).split("[,\\s]+", -1)) {
      if (!glob.matches("([\\p{L}\\p{N}_*?-]+(\\.[\\p{L}\\p{N}_*?-]+)?)?")) {
        throw new IllegalArgumentException("patterns such as sales.*, *.tmp_* with commas between");
      }
      if (!glob.isEmpty()) {
        globs.add(glob.contains(".") ? glob : glob + ".*");
      }
    }
    return new TablePatterns(List.copyOf(globs));
  }

  /** Whether any matches a lower-case {@code database.table}. */
  public boolean match(String table) {
    return globs.stream()
        .anyMatch(
            glob ->
                table.matches(glob.replace(".", "\\.").replaceAll("\\*+", ".*").replace('?', '.')));
  }
}
