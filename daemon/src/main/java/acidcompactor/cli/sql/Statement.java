package acidcompactor.cli.sql;

import acidcompactor.metastore.Request;
import java.util.Map;

/** A statement that we can run. */
public sealed interface Statement {
  /**
   * {@code ALTER TABLE ... COMPACT}.
   *
   * @param partition values by lower-case key; some or all of the table's keys may be absent
   */
  record Compact(Request request, Map<String, String> partition, boolean await)
      implements Statement {}

  /** {@code SHOW COMPACTIONS}. */
  record ShowCompactions() implements Statement {}
}
