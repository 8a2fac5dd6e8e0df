package acidcompactor.orc;

import acidcompactor.model.CompactionException;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcProto;
import org.apache.orc.RecordReader;

/** The decoded rows of some stripes. It fails rather than end early. */
public final class Batches implements Closeable {
  private static final long BYTES_A_BATCH = 4L << 20;

  private final String file;
  private final RecordReader rows;
  private long remaining;

  Batches(String file, RecordReader rows, long count) {
    this.file = file;
    this.rows = rows;
    this.remaining = count;
  }

  /** How many of a file's rows to decode at once: a power of two, and fewer if they are wide. */
  public static int sizeFor(List<OrcProto.ColumnStatistics> statistics, long rows) {
    double bytes = 1;
    for (OrcProto.ColumnStatistics column : statistics) {
      bytes += (double) Long.BYTES * column.getNumberOfValues();
      bytes +=
          (double) column.getStringStatistics().getSum() + column.getBinaryStatistics().getSum();
    }
    double fitting = BYTES_A_BATCH / bytes * rows;
    return Integer.highestOneBit(
        (int) Math.max(1, Math.min(VectorizedRowBatch.DEFAULT_SIZE, fitting)));
  }

  public boolean next(VectorizedRowBatch batch) throws CompactionException {
    if (remaining == 0) {
      return false;
    }
    try {
      if (!rows.nextBatch(batch) || batch.size > remaining) {
        throw CompactionException.unreadable(file, "its stripes disagree with its footer");
      }
    } catch (IOException | RuntimeException e) {
      throw CompactionException.unreadable(file, e);
    }
    remaining -= batch.size;
    return true;
  }

  /** Passes over everything but the last row. */
  public void skipToLastRow() throws CompactionException {
    try {
      rows.seekToRow(rows.getRowNumber() + remaining - 1);
      remaining = 1;
    } catch (IOException | RuntimeException e) {
      throw CompactionException.unreadable(file, e);
    }
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
