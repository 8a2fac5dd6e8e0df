package acidcompactor.plan;

import java.util.List;

/**
 * What to do about one compaction request, and why.
 *
 * @param selection the view of the partition that the inputs are taken from
 */
public record Plan(Action action, Inputs inputs, Selection selection, List<String> reasons) {
  /** What a request comes down to. */
  public enum Action {
    MAJOR,
    MINOR,
    /** Nothing to merge, but something for the cleaner. */
    CLEAN_ONLY,
    NOTHING
  }

  public Plan {
    reasons = List.copyOf(reasons);
  }

  public boolean rewrites() {
    return action == Action.MAJOR || action == Action.MINOR;
  }

  public String explanation() {
    return String.join(" ", reasons);
  }
}
