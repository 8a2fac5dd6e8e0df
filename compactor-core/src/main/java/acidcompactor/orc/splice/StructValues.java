package acidcompactor.orc.splice;

import java.io.IOException;
import org.apache.orc.OrcProto.ColumnEncoding;
import org.apache.orc.impl.PositionRecorder;

/** A struct has no streams of its own. Each field has an entry for each of its values. */
final class StructValues extends Values {
  StructValues(Column column) {
    super(column, ColumnEncoding.Kind.DIRECT);
  }

  @Override
  void carry(boolean[] keep, int count, int kept) throws IOException {
    column.carryChildren(keep, count, kept);
  }

  @Override
  void mark(PositionRecorder position) {}
}
