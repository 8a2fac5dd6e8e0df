package acidcompactor.orc.splice;

import java.io.IOException;
import org.apache.orc.OrcProto.ColumnEncoding;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ColumnStatisticsImpl;
import org.apache.orc.impl.PositionRecorder;

/** Integers, and dates as days in the file's calendar. */
final class IntegerValues extends Values {
  private final IntegerDecoder in;
  private final IntegerEncoder out;
  private final boolean dates;
  private final long[] numbers = new long[BATCH];

  IntegerValues(Column column) {
    super(column, ColumnEncoding.Kind.DIRECT_V2);
    in = column.in.integers(Kind.DATA, true);
    out = column.out.integers(Kind.DATA, true);
    dates = column.type.getCategory() == TypeDescription.Category.DATE;
  }

  @Override
  void carry(boolean[] keep, int count, int kept) throws IOException {
    in.read(numbers, count);
    retain(numbers, keep, count, kept);
    out.write(numbers, kept);
    ColumnStatisticsImpl statistics = column.statistics;
    for (int i = 0; i < kept; i++) {
      if (dates) {
        statistics.updateDate((int) numbers[i]);
      } else {
        statistics.updateInteger(numbers[i], 1);
      }
    }
  }

  @Override
  void mark(PositionRecorder position) throws IOException {
    out.mark(position);
  }
}
