package acidcompactor.orc.splice;

import java.io.IOException;
import java.util.Arrays;
import org.apache.orc.OrcProto.ColumnEncoding;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.impl.PositionRecorder;

/** Lists and maps: a length each, and that many entries in every child column. */
final class CollectionValues extends Values {
  private final IntegerDecoder in;
  private final IntegerEncoder out;
  private final long[] lengths = new long[BATCH];
  private final boolean[] keptElements = new boolean[BATCH];

  CollectionValues(Column column) {
    super(column, ColumnEncoding.Kind.DIRECT_V2);
    in = column.in.integers(Kind.LENGTH, false);
    out = column.out.integers(Kind.LENGTH, false);
  }

  @Override
  void carry(boolean[] keep, int count, int kept) throws IOException {
    in.read(lengths, count);
    int elements = 0;
    int keptOfThem = 0;
    for (int i = 0; i < count; i++) {
      for (int left = length(lengths[i]); left > 0; ) {
        int part = Math.min(left, BATCH - elements);
        Arrays.fill(keptElements, elements, elements + part, keep[i]);
        elements += part;
        keptOfThem += keep[i] ? part : 0;
        left -= part;
        if (elements == BATCH) {
          column.carryChildren(keptElements, elements, keptOfThem);
          elements = 0;
          keptOfThem = 0;
        }
      }
      if (keep[i]) {
        column.statistics.updateCollectionLength(lengths[i]);
      }
    }
    column.carryChildren(keptElements, elements, keptOfThem);
    retain(lengths, keep, count, kept);
    out.write(lengths, kept);
  }

  @Override
  void mark(PositionRecorder position) throws IOException {
    out.mark(position);
  }
}
