package acidcompactor.orc;

import acidcompactor.model.CompactionException;
import java.util.EnumSet;
import java.util.Set;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcProto;

/** What ORC 1.5, which Hive 3.1 has, needs of a file. */
final class OldReaders {
  private static final Set<CompressionKind> CODECS =
      EnumSet.range(CompressionKind.NONE, CompressionKind.LZ4);

  private OldReaders() {}

  static void requireReadable(OutputFormat format, Set<FileTraits> inputs)
      throws CompactionException {
    if (!CODECS.contains(format.codec())) {
      throw CompactionException.refused(
          "Hive 3.1 cannot read ORC files in "
              + format.codec()
              + ". Change the table's orc.compress.");
    }
    if (inputs.stream()
            .filter(in -> Schemas.hasDates(in.rowType()))
            .map(FileTraits::proleptic)
            .distinct()
            .count()
        > 1) {
      throw CompactionException.refused(
          "The files have dates in two calendars, and Hive 3.1 would read old dates differently"
              + " once they were merged. Rewrite the partition with INSERT OVERWRITE.");
    }
  }

  /**
   * A long string is stated as a bound, in a field that they lack. Seeing no minimum, they would
   * take the column for null, and skip its rows.
   */
  static OrcProto.ColumnStatistics withoutBounds(OrcProto.ColumnStatistics column) {
    OrcProto.StringStatistics strings = column.getStringStatistics();
    if (!strings.hasLowerBound() && !strings.hasUpperBound()) {
      return column;
    }
    return column.toBuilder()
        .setStringStatistics(
            strings.toBuilder()
                .setMinimumBytes(
                    strings.hasLowerBound()
                        ? strings.getLowerBoundBytes()
                        : strings.getMinimumBytes())
                .setMaximumBytes(
                    strings.hasUpperBound()
                        ? strings.getUpperBoundBytes()
                        : strings.getMaximumBytes())
                .clearLowerBound()
                .clearUpperBound())
        .build();
  }
}
