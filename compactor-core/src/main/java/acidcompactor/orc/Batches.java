package acidcompactor.orc;

import acidcompactor.model.CompactionException;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.RecordReader;

/** The decoded rows of some stripes. It fails rather than end early. */
public final class Batches implements Closeable {
  private final String file;
  private final RecordReader rows;
  private long remaining;

  Batches(String file, RecordReader rows, long count) {
    this.file = file;
    this.rows = rows;
    this.remaining = count;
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
