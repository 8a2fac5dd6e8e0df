package acidcompactor.orc;

import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.UnionColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/**
 * Finds the timestamps that ORC cannot store in UTC: those within the last second of 1969 come back
 * a second late (ORC-771). Only a file that was written in another zone can hold one.
 */
final class Timestamps {
  private static final int NANOS_IN_A_MILLISECOND = 1_000_000;

  private Timestamps() {}

  static boolean anyUnwritable(VectorizedRowBatch batch) {
    for (ColumnVector column : batch.cols) {
      for (int i = 0; mayHold(column) && i < batch.size; i++) {
        if (isUnwritable(column, batch.selectedInUse ? batch.selected[i] : i)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean mayHold(ColumnVector column) {
    return !(column instanceof LongColumnVector || column instanceof BytesColumnVector);
  }

  private static boolean isUnwritable(ColumnVector column, int position) {
    int row = column.isRepeating ? 0 : position;
    if (!column.noNulls && column.isNull[row]) {
      return false;
    }
    if (column instanceof TimestampColumnVector times) {
      return Math.floorDiv(times.time[row], 1000) == -1
          && times.nanos[row] >= NANOS_IN_A_MILLISECOND;
    }
    if (column instanceof StructColumnVector struct) {
      for (ColumnVector field : struct.fields) {
        if (mayHold(field) && isUnwritable(field, row)) {
          return true;
        }
      }
    } else if (column instanceof UnionColumnVector union) {
      return isUnwritable(union.fields[union.tags[row]], row);
    } else if (column instanceof MultiValuedColumnVector many) {
      for (int at = (int) many.offsets[row]; at < many.offsets[row] + many.lengths[row]; at++) {
        if (many instanceof MapColumnVector map
            ? isUnwritable(map.keys, at) || isUnwritable(map.values, at)
            : isUnwritable(((ListColumnVector) many).child, at)) {
          return true;
        }
      }
    }
    return false;
  }
}
