package acidcompactor.torture;

/** What has been played. */
final class Totals {
  int histories;
  int steps;

  /** One for each pass and partition in which an output got its name. */
  int compactions;

  int kills;
  int failedStatements;
  int violations;
  long nanos;

  @Override
  public String toString() {
    return "%d histories, %d steps, %d compactions, %d kills, %d failed statements, %d violations, %d seconds"
        .formatted(
            histories,
            steps,
            compactions,
            kills,
            failedStatements,
            violations,
            nanos / 1_000_000_000);
  }
}
