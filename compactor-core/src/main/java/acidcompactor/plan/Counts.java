package acidcompactor.plan;

/** Counted nouns for reasons. */
final class Counts {
  private Counts() {}

  static String of(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
