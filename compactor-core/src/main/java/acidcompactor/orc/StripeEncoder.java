package acidcompactor.orc;

import acidcompactor.model.CompactionException;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.WriterImpl;

/** Encodes rows into stripes of the table's size. A stripe always ends where a batch does. */
public final class StripeEncoder implements Closeable {
  private static final AtomicLong WRITERS = new AtomicLong();

  private final boolean hasTimestamps;
  private final Compressor compressor;
  private final StripeCollector collector;
  private final WriterImpl writer;

  public StripeEncoder(OutputFormat format) throws IOException {
    hasTimestamps =
        Schemas.contains(
            format.schema(),
            Set.of(TypeDescription.Category.TIMESTAMP, TypeDescription.Category.TIMESTAMP_INSTANT));
    compressor = new Compressor(format);
    collector = new StripeCollector(compressor, format);
    // ORC's memory manager tells writers apart by their paths. No file is created.
    Path identity = new Path("encoder-" + WRITERS.incrementAndGet());
    writer = new WriterImpl(null, identity, format.writerOptions().physicalWriter(collector));
  }

  /** Returns the stripe that this batch completed, if it did. */
  public Optional<Stripe> add(VectorizedRowBatch batch, String source) throws IOException {
    if (hasTimestamps && Timestamps.anyUnwritable(batch)) {
      throw CompactionException.refused(
          source
              + " holds a timestamp within the last second of 1969, which ORC would write back a"
              + " second late. Update or delete that row, then try again.");
    }
    writer.addRowBatch(batch);
    return collector.poll();
  }

  /** Ends the stripe in progress, if there is one. */
  public Optional<Stripe> flush() throws IOException {
    writer.writeIntermediateFooter();
    return collector.poll();
  }

  @Override
  public void close() throws IOException {
    try (compressor) {
      writer.close();
    }
  }
}
