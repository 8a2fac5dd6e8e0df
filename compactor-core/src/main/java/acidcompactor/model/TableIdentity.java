package acidcompactor.model;

import java.time.Instant;
import java.util.OptionalLong;

/**
 * What tells a table from another that has, or had, its name. A rename does not change it.
 *
 * @param id absent on Hive 3.1
 */
public record TableIdentity(OptionalLong id, Instant created) {
  /** A table gets its id when the metastore is upgraded, and is still the same table. */
  public boolean isSameAs(TableIdentity other) {
    return created.equals(other.created)
        && (id.isEmpty() || other.id.isEmpty() || id.equals(other.id));
  }
}
