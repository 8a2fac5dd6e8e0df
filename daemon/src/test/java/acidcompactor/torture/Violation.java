package acidcompactor.torture;

/** Something that must not happen. A history is shrunk only to one that breaks the same rule. */
final class Violation extends AssertionError {
  private static final long serialVersionUID = 1L;

  enum Rule {
    ROWS_ARE_RIGHT,
    STATEMENTS_END_AS_PLANNED,
    PASSES_SUCCEED,
    NOTHING_IS_LEFT
  }

  final Rule rule;

  Violation(Rule rule, String message) {
    this(rule, message, null);
  }

  Violation(Rule rule, String message, Throwable cause) {
    super(message, cause);
    this.rule = rule;
  }
}
