package acidcompactor.cli.sql;

/** A script that cannot be read or parsed. */
public final class SyntaxException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SyntaxException(String message) {
    super(message);
  }

  static SyntaxException at(String script, int offset, String problem) {
    String before = script.substring(0, offset);
    long line = 1 + before.chars().filter(c -> c == '\n').count();
    int column = offset - before.lastIndexOf('\n');
    int from = Math.max(offset - column + 1, offset - 60);
    String excerpt =
        script.substring(from, Math.min(script.length(), offset + 20)).split("\n", 2)[0];
    return new SyntaxException(
        "Syntax error at line %d, column %d: %s\n  %s\n  %s^"
            .formatted(
                line,
                column,
                printable(problem),
                printable(excerpt).stripTrailing(),
                " ".repeat(offset - from)));
  }

  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}]", " ");
  }
}
