package acidcompactor.cli.sql;

/** A word, a quoted name, a string or a symbol, without its quotes. */
record Token(Kind kind, String text, int offset) {
  enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    SYMBOL,
    END
  }

  boolean is(String wordOrSymbol) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(wordOrSymbol);
  }
}
