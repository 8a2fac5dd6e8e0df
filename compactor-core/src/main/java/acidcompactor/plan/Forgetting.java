package acidcompactor.plan;

import acidcompactor.model.WriteId;
import java.util.Optional;

/**
 * Which aborted transactions the metastore may forget.
 *
 * @param upTo the highest write id under which it may; absent if it may forget none
 * @param obstacle why that is less than the entry's own write id
 */
public record Forgetting(Optional<WriteId> upTo, Optional<String> obstacle) {
  /** Something that keeps aborts on record: all those under a write id above {@code upTo}. */
  public record Hold(long upTo, String reason) {
    public static Hold all(String reason) {
      return new Hold(0, reason);
    }
  }
}
