package acidcompactor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import acidcompactor.view.Json;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonElement;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;

/** Where results and messages go. Both are UTF-8, whatever the locale. */
record Console(PrintWriter out, PrintWriter err, boolean terminal) {
  @SuppressWarnings("SystemConsoleNull")
  static Console ofThisProcess() {
    return new Console(
        new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8),
        new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8),
        System.console() != null);
  }

  void status(String line) {
    out.flush();
    line.lines().map(Console::printable).forEach(err::println);
  }

  /** Replaces the terminal's last line. */
  void overwrite(String text) {
    out.flush();
    err.print("\r" + printable(text) + "\033[K");
    err.flush();
  }

  void line(String text) {
    out.println(printable(text));
  }

  void json(Json value) {
    json(value.build());
  }

  void json(JsonElement value) {
    out.println(new GsonBuilder().serializeNulls().disableHtmlEscaping().create().toJson(value));
  }

  /** Aligned on a terminal, and tab-separated for a program. The first row is the heading. */
  void table(List<List<String>> rows) {
    if (terminal) {
      aligned(rows);
    } else {
      rows.forEach(row -> out.println(String.join("\t", printable(row))));
    }
  }

  void aligned(List<List<String>> rows) {
    aligned("", rows);
  }

  void aligned(String indent, List<List<String>> rows) {
    List<List<String>> cells = rows.stream().map(Console::printable).toList();
    int[] widths = new int[cells.get(0).size()];
    for (List<String> row : cells) {
      Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length()));
    }
    for (List<String> row : cells) {
      StringBuilder line = new StringBuilder(indent);
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
      }
      out.println(line.toString().stripTrailing());
    }
  }

  /** Names and messages come from users, and must not break a line or steer the terminal. */
  private static List<String> printable(List<String> row) {
    return row.stream().map(Console::printable).toList();
  }

  private static String printable(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }
}
