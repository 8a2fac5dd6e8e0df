package acidcompactor.metastore;

import java.util.Optional;

/**
 * What a queue entry is about.
 *
 * @param partition as the metastore spells it: {@code k=v/k2=v2}, escaped
 */
public record Target(TableName table, Optional<String> partition) {
  public static Target of(TableName table) {
    return new Target(table, Optional.empty());
  }

  /** Whether the two share any files. A target without a partition is the whole table. */
  public boolean overlaps(Target other) {
    return table.equals(other.table)
        && (partition.isEmpty() || other.partition.isEmpty() || partition.equals(other.partition));
  }

  @Override
  public String toString() {
    return table + partition.map(name -> "/" + name).orElse("");
  }
}
