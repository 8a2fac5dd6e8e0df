package acidcompactor.metastore;

/** Something about a metastore that {@code doctor} should say. */
public record Concern(String check, Weight weight, String message) {
  /** How much it matters. */
  public enum Weight {
    OK,
    WARNING,
    ERROR
  }
}
