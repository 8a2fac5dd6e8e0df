package acidcompactor.cli.sql;

import acidcompactor.metastore.PartitionNames;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.CompactionType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Hive's grammar for the statements that concern compaction. */
public final class StatementParser {
  private final String script;
  private final List<Token> tokens;
  private int at;
  private String database = "default";

  private StatementParser(String script) {
    this.script = script;
    this.tokens = Lexer.tokens(script);
  }

  public static List<Statement> parse(String script) {
    StatementParser parser = new StatementParser(script);
    List<Statement> statements = new ArrayList<>();
    while (parser.peek().kind() != Token.Kind.END) {
      if (!parser.accept(";")) {
        parser.statement().ifPresent(statements::add);
        if (parser.peek().kind() != Token.Kind.END && !parser.peek().is(";")) {
          throw parser.expected("the end of the statement");
        }
      }
    }
    if (statements.isEmpty()) {
      throw parser.expected("ALTER TABLE ... COMPACT or SHOW COMPACTIONS");
    }
    return statements;
  }

  private Optional<Statement> statement() {
    if (accept("USE")) {
      database = name();
      return Optional.empty();
    }
    if (accept("SHOW")) {
      expect("COMPACTIONS");
      return Optional.of(new Statement.ShowCompactions());
    }
    if (!accept("ALTER")) {
      throw expected("ALTER TABLE ... COMPACT or SHOW COMPACTIONS (send other SQL to Hive)");
    }
    expect("TABLE");
    TableName table = tableName();
    Map<String, String> partition =
        accept("PARTITION") ? pairs(() -> name().toLowerCase(Locale.ROOT), this::value) : Map.of();
    expect("COMPACT");
    Optional<CompactionType> type = type();
    boolean await = accept("AND");
    if (await) {
      expect("WAIT");
    }
    Optional<String> pool = accept("POOL") ? Optional.of(string()) : Optional.empty();
    Map<String, String> properties = Map.of();
    if (accept("WITH")) {
      expect("OVERWRITE");
      expect("TBLPROPERTIES");
      properties = pairs(this::string, this::string);
    }
    return Optional.of(
        new Statement.Compact(
            new Request(Target.of(table), type, pool, properties), partition, await));
  }

  private Optional<CompactionType> type() {
    String text = peek().kind() == Token.Kind.STRING ? peek().text() : "";
    if (text.equalsIgnoreCase("rebalance")) {
      at++;
      return Optional.empty();
    }
    for (CompactionType type : CompactionType.values()) {
      if (text.equalsIgnoreCase(type.name())) {
        at++;
        return Optional.of(type);
      }
    }
    throw expected("'major' or 'minor', in quotes");
  }

  private TableName tableName() {
    String first = name();
    if (accept(".")) {
      return new TableName(first, name());
    }
    // Hive also takes `db.table` in one pair of quotes.
    String[] parts = first.split("\\.", 2);
    return parts.length == 2 ? new TableName(parts[0], parts[1]) : new TableName(database, first);
  }

  private Map<String, String> pairs(Supplier<String> keys, Supplier<String> values) {
    Map<String, String> pairs = new LinkedHashMap<>();
    expect("(");
    do {
      int offset = peek().offset();
      String key = keys.get();
      expect("=");
      if (pairs.put(key, values.get()) != null) {
        throw SyntaxException.at(script, offset, key + " is given twice.");
      }
    } while (accept(","));
    expect(")");
    return pairs;
  }

  /** A partition value, as the metastore spells it. */
  private String value() {
    if (peek().kind() == Token.Kind.STRING || accept("DATE") || accept("TIMESTAMP")) {
      String text = string();
      return text.isEmpty() ? PartitionNames.NULL_VALUE : text;
    }
    if (accept("NULL")) {
      return PartitionNames.NULL_VALUE;
    }
    if (peek().is("TRUE") || peek().is("FALSE")) {
      return tokens.get(at++).text().toLowerCase(Locale.ROOT);
    }
    String number = (accept("-") ? "-" : "") + digits();
    return accept(".") ? number + "." + digits() : number;
  }

  private String digits() {
    if (peek().kind() != Token.Kind.WORD || !peek().text().matches("\\d+")) {
      throw expected("a quoted value or a number");
    }
    return tokens.get(at++).text();
  }

  private String name() {
    Token token = peek();
    if (token.text().isEmpty()
        || (token.kind() != Token.Kind.WORD && token.kind() != Token.Kind.QUOTED_NAME)) {
      throw expected("a name");
    }
    at++;
    return token.text();
  }

  private String string() {
    if (peek().kind() != Token.Kind.STRING) {
      throw expected("a quoted string");
    }
    return tokens.get(at++).text();
  }

  private Token peek() {
    return tokens.get(at);
  }

  private boolean accept(String word) {
    boolean found = peek().is(word);
    at += found ? 1 : 0;
    return found;
  }

  private void expect(String word) {
    if (!accept(word)) {
      throw expected(word);
    }
  }

  private SyntaxException expected(String what) {
    Token token = peek();
    String text = token.text().substring(0, Math.min(40, token.text().length()));
    String found = token.kind() == Token.Kind.END ? "nothing" : "'" + text + "'";
    return SyntaxException.at(
        script, token.offset(), "expected " + what + ", but found " + found + ".");
  }
}
