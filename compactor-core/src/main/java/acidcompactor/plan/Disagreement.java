package acidcompactor.plan;

/** Files that contradict the metastore or each other. Their partition is left alone. */
public record Disagreement(String problem, String remedy) {
  /** For an operator. */
  public String describe(Object directory) {
    return "%s is neither compacted nor cleaned, as %s. %s".formatted(directory, problem, remedy);
  }
}
