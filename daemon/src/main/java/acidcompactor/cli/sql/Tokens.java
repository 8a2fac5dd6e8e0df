package acidcompactor.cli.sql;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A script's tokens, read from left to right. Whatever is not as expected is a syntax error. */
final class Tokens {
  private final String script;
  private final List<Token> tokens;
  private int at;

  Tokens(String script) {
    this.script = script;
    this.tokens = Lexer.tokens(script);
  }

  Token peek() {
    return tokens.get(at);
  }

  /** The token after the next. */
  Token peekFurther() {
    return tokens.get(Math.min(at + 1, tokens.size() - 1));
  }

  Token next() {
    return tokens.get(at++);
  }

  boolean isAtEndOfStatement() {
    return peek().kind() == Token.Kind.END || peek().is(";");
  }

  boolean accept(String word) {
    boolean found = peek().is(word);
    at += found ? 1 : 0;
    return found;
  }

  /** Accepts a first word, after which the others must follow. */
  boolean accept(String word, String... following) {
    boolean found = accept(word);
    if (found) {
      Stream.of(following).forEach(this::expect);
    }
    return found;
  }

  void expect(String word) {
    if (!accept(word)) {
      throw expected(word);
    }
  }

  String digits(String what) {
    if (peek().kind() != Token.Kind.WORD || !peek().text().matches("\\d+")) {
      throw expected(what);
    }
    return next().text();
  }

  long number() {
    if (peek().text().length() > 18) {
      throw expected("a number of up to 18 digits");
    }
    return Long.parseLong(digits("a number"));
  }

  String name() {
    if (peek().text().isEmpty()
        || (peek().kind() != Token.Kind.WORD && peek().kind() != Token.Kind.QUOTED_NAME)) {
      throw expected("a name");
    }
    return next().text().toLowerCase(Locale.ROOT);
  }

  String string() {
    if (peek().kind() != Token.Kind.STRING) {
      throw expected("a quoted string");
    }
    return next().text();
  }

  /** A quoted string that is one of some lower-case words. */
  String oneOf(List<String> words, String what) {
    String text = peek().text().toLowerCase(Locale.ROOT);
    if (peek().kind() != Token.Kind.STRING || !words.contains(text)) {
      throw expected(what);
    }
    at++;
    return text;
  }

  SyntaxException expected(String what) {
    Token token = peek();
    String text = token.text().substring(0, Math.min(40, token.text().length()));
    return problemAt(
        token,
        "expected "
            + what
            + ", but found "
            + (token.kind() == Token.Kind.END ? "nothing" : "'" + text + "'")
            + ".");
  }

  SyntaxException problemAt(Token token, String problem) {
    return SyntaxException.at(script, token.offset(), problem);
  }
}
