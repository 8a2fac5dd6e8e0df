package acidcompactor.cli.sql;

import java.util.ArrayList;
import java.util.List;

/** Cuts a script into tokens, dropping white space and comments. */
final class Lexer {
  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private final String script;
  private int at;

  private Lexer(String script) {
    this.script = script;
  }

  static List<Token> tokens(String script) {
    Lexer lexer = new Lexer(script);
    List<Token> tokens = new ArrayList<>();
    for (lexer.skipBlanks(); lexer.at < script.length(); lexer.skipBlanks()) {
      tokens.add(lexer.next());
    }
    tokens.add(new Token(Token.Kind.END, "", script.length()));
    return tokens;
  }

  private void skipBlanks() {
    while (at < script.length()) {
      char c = script.charAt(at);
      if (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == BYTE_ORDER_MARK) {
        at++;
      } else if (script.startsWith("--", at)) {
        while (at < script.length() && script.charAt(at) != '\n' && script.charAt(at) != '\r') {
          at++;
        }
      } else if (script.startsWith("/*", at)) {
        int end = script.indexOf("*/", at + 2);
        if (end < 0) {
          throw SyntaxException.at(script, at, "this comment is never closed.");
        }
        at = end + 2;
      } else {
        return;
      }
    }
  }

  private Token next() {
    int start = at;
    char c = script.charAt(at++);
    if (c == '`' || c == '\'' || c == '"') {
      return new Token(c == '`' ? Token.Kind.QUOTED_NAME : Token.Kind.STRING, quoted(c), start);
    }
    if (!isWordPart(c)) {
      return new Token(Token.Kind.SYMBOL, String.valueOf(c), start);
    }
    while (at < script.length() && isWordPart(script.charAt(at))) {
      at++;
    }
    return new Token(Token.Kind.WORD, script.substring(start, at), start);
  }

  private String quoted(char quote) {
    int start = at - 1;
    StringBuilder text = new StringBuilder();
    while (at < script.length()) {
      char c = script.charAt(at++);
      if (c == quote) {
        if (at == script.length() || script.charAt(at) != quote) {
          return text.toString();
        }
        text.append(script.charAt(at++));
      } else if (c == '\\' && quote != '`' && at < script.length()) {
        char escaped = script.charAt(at++);
        int known = "ntr".indexOf(escaped);
        text.append(known < 0 ? escaped : "\n\t\r".charAt(known));
      } else {
        text.append(c);
      }
    }
    throw SyntaxException.at(script, start, "this quote is never closed.");
  }

  private static boolean isWordPart(char c) {
    return Character.isLetterOrDigit(c) || c == '_';
  }
}
