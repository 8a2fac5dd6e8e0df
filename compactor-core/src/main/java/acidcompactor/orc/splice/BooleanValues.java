package acidcompactor.orc.splice;

import java.io.IOException;
import org.apache.orc.OrcProto.ColumnEncoding;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.impl.BitFieldWriter;
import org.apache.orc.impl.PositionRecorder;

/** Booleans, eight to a byte. */
final class BooleanValues extends Values {
  private final ByteDecoder in;
  private final BitFieldWriter out;

  BooleanValues(Column column) throws IOException {
    super(column, ColumnEncoding.Kind.DIRECT);
    in = column.in.bytes(Kind.DATA);
    out = new BitFieldWriter(column.out.stream(Kind.DATA), 1);
  }

  @Override
  void carry(boolean[] keep, int count, int kept) throws IOException {
    for (int i = 0; i < count; i++) {
      boolean value = in.nextBit();
      if (keep[i]) {
        out.write(value ? 1 : 0);
        column.statistics.updateBoolean(value, 1);
      }
    }
  }

  @Override
  void mark(PositionRecorder position) throws IOException {
    out.getPosition(position);
  }

  @Override
  ColumnEncoding finish() throws IOException {
    out.flush();
    return super.finish();
  }
}
