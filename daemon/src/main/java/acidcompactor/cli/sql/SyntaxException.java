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
    return new SyntaxException(
        "Syntax error at line " + line + ", column " + column + ": " + problem);
  }
}
