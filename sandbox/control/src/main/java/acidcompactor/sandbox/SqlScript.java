package acidcompactor.sandbox;

import java.util.ArrayList;
import java.util.List;

/** Cuts a script into statements. */
public final class SqlScript {
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final char UNQUOTED = 0;

  private SqlScript() {}

  /** Splits at semicolons outside quotes, dropping {@code --} comments and empty statements. */
  public static List<String> split(String text) {
    String script = text.substring(text.startsWith(BYTE_ORDER_MARK) ? 1 : 0).replace("\r\n", "\n");
    List<String> pieces = new ArrayList<>();
    StringBuilder current = new StringBuilder();
    char quote = UNQUOTED;
    for (int i = 0; i < script.length(); i++) {
      char c = script.charAt(i);
      if (quote != UNQUOTED) {
        current.append(c);
        // Hive knows backslash escapes in strings, but not in `identifiers`.
        if (c == '\\' && quote != '`' && i + 1 < script.length()) {
          current.append(script.charAt(++i));
        } else if (c == quote) {
          quote = UNQUOTED;
        }
      } else if (script.startsWith("--", i)) {
        int lineEnd = script.indexOf('\n', i);
        i = (lineEnd < 0 ? script.length() : lineEnd) - 1;
      } else if (c == ';') {
        pieces.add(current.toString());
        current.setLength(0);
      } else {
        if (c == '\'' || c == '"' || c == '`') {
          quote = c;
        }
        current.append(c);
      }
    }
    pieces.add(current.toString());
    return pieces.stream().map(String::strip).filter(piece -> !piece.isEmpty()).toList();
  }
}
