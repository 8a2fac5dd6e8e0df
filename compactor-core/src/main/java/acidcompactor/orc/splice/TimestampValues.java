package acidcompactor.orc.splice;

import java.io.IOException;
import org.apache.orc.OrcProto.ColumnEncoding;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.PositionRecorder;

/** Timestamps that were written in UTC, as Hive 3 and later write them. */
final class TimestampValues extends Values {
  /** ORC counts seconds from the start of 2015. */
  private static final long EPOCH = 1_420_070_400;

  private static final int MILLION = 1_000_000;
  private static final long[] ZEROS = {
    1, 100, 1_000, 10_000, 100_000, MILLION, 10L * MILLION, 100L * MILLION
  };

  private final IntegerDecoder secondsIn;
  private final IntegerDecoder nanosIn;
  private final IntegerEncoder secondsOut;
  private final IntegerEncoder nanosOut;
  private final long[] seconds = new long[BATCH];
  private final long[] nanos = new long[BATCH];

  TimestampValues(Column column) {
    super(column, ColumnEncoding.Kind.DIRECT_V2);
    secondsIn = column.in.integers(Kind.DATA, true);
    nanosIn = column.in.integers(Kind.SECONDARY, false);
    secondsOut = column.out.integers(Kind.DATA, true);
    nanosOut = column.out.integers(Kind.SECONDARY, false);
  }

  @Override
  void begin(RawStripe stripe) throws IOException {
    super.begin(stripe);
    if (column.type.getCategory() == TypeDescription.Category.TIMESTAMP && !stripe.isInUtc()) {
      throw new Unspliceable("its timestamps were not written in UTC");
    }
  }

  @Override
  void carry(boolean[] keep, int count, int kept) throws IOException {
    secondsIn.read(seconds, count);
    nanosIn.read(nanos, count);
    retain(seconds, keep, count, kept);
    retain(nanos, keep, count, kept);
    secondsOut.write(seconds, kept);
    nanosOut.write(nanos, kept);
    for (int i = 0; i < kept; i++) {
      // The low three bits stand for trailing zeros.
      long fraction = (nanos[i] >>> 3) * ZEROS[(int) nanos[i] & 7];
      if (nanos[i] >>> Integer.SIZE > 1 || fraction >= 1000L * MILLION) {
        throw new Unspliceable("a timestamp's fraction is no fraction");
      }
      long millis = (seconds[i] + EPOCH) * 1000 + fraction / MILLION;
      // Before 1970, ORC rounds the seconds toward zero.
      boolean roundedUp = millis < 0 && fraction >= MILLION;
      column.statistics.updateTimestamp(
          roundedUp ? millis - 1000 : millis, (int) (fraction % MILLION));
    }
  }

  @Override
  void mark(PositionRecorder position) throws IOException {
    secondsOut.mark(position);
    nanosOut.mark(position);
  }
}
