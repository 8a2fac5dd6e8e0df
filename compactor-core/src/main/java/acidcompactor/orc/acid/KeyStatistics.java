package acidcompactor.orc.acid;

import acidcompactor.model.CompactionException;
import acidcompactor.model.KeyRange;
import acidcompactor.model.RowKey;
import acidcompactor.orc.OrcInput;
import java.util.List;
import java.util.Optional;
import org.apache.orc.OrcProto;

/** What ORC's statistics say about the key columns of a file or stripe. */
final class KeyStatistics {
  private final List<OrcProto.ColumnStatistics> columns;

  private KeyStatistics(List<OrcProto.ColumnStatistics> columns) {
    this.columns = columns;
  }

  /** Empty unless they account for every row. */
  static Optional<KeyStatistics> of(List<OrcProto.ColumnStatistics> columns, long rows) {
    boolean complete =
        columns.size() > Events.ROW
            && columns.subList(1, Events.ROW + 1).stream()
                .allMatch(
                    column ->
                        column.getNumberOfValues() == rows
                            && column.getIntStatistics().hasMinimum()
                            && column.getIntStatistics().hasMaximum());
    return complete ? Optional.of(new KeyStatistics(columns)) : Optional.empty();
  }

  static Optional<KeyStatistics> ofStripe(OrcInput file, int stripe) throws CompactionException {
    long rows = file.stripes().get(stripe).getNumberOfRows();
    return file.statistics(stripe).flatMap(all -> of(all.getColStatsList(), rows));
  }

  long min(int column) {
    return columns.get(column + 1).getIntStatistics().getMinimum();
  }

  long max(int column) {
    return columns.get(column + 1).getIntStatistics().getMaximum();
  }

  boolean isAll(int operation) {
    return min(Events.OPERATION) == operation && max(Events.OPERATION) == operation;
  }

  /** A range that holds every key. */
  KeyRange bounds() {
    return new KeyRange(
        new RowKey(min(Events.WRITE_ID), (int) min(Events.BUCKET), min(Events.ROW_ID)),
        new RowKey(max(Events.WRITE_ID), (int) max(Events.BUCKET), max(Events.ROW_ID)));
  }

  /** Whether the bounds are keys themselves, as they are when one statement wrote every row. */
  boolean boundsAreExact() {
    return min(Events.WRITE_ID) == max(Events.WRITE_ID) && min(Events.BUCKET) == max(Events.BUCKET);
  }
}
