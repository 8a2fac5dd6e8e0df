package acidcompactor.orc.splice;

import acidcompactor.orc.FileTraits;
import acidcompactor.orc.OutputFormat;
import acidcompactor.orc.StripeExtent;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcProto;
import org.apache.orc.OrcProto.Stream.Kind;

/** Loads stripes for the splicer, and reads their leading integer columns. For one thread. */
public final class StripeLoader implements AutoCloseable {
  private final Decompressor decompressor;
  private final StreamInput footers;
  private final int columns;
  private final IntegerDecoder[] leading;

  /** {@code integers} is the number of columns that {@link #readIntegers} gives. */
  public StripeLoader(OutputFormat format, int integers) {
    decompressor = new Decompressor(format.codec());
    footers = new StreamInput(decompressor);
    columns = format.schema().getMaximumId() + 1;
    leading = new IntegerDecoder[integers];
    Arrays.setAll(leading, i -> new IntegerDecoder(new StreamInput(decompressor), true));
  }

  public RawStripe load(Location directory, String path, StripeExtent extent, FileTraits traits)
      throws IOException {
    byte[] bytes = new byte[Math.toIntExact(extent.dataBytes() + extent.footerBytes())];
    try (FSDataInputStream file = directory.fs().open(directory.resolve(path))) {
      file.readFully(extent.offset() + extent.indexBytes(), bytes);
    } catch (IOException e) {
      throw new Unspliceable("a stripe cannot be read", e);
    }
    RawStripe stripe = new RawStripe(bytes, extent, traits, columns, footers);
    for (int column = 1; column <= leading.length; column++) {
      if (stripe.hasNulls(column)) {
        throw new Unspliceable("column " + column + " has nulls");
      }
      stripe.requireEncoding(column, OrcProto.ColumnEncoding.Kind.DIRECT_V2);
      stripe.open(column, Kind.DATA, leading[column - 1].input());
    }
    return stripe;
  }

  /** Fills a batch's first columns with the next rows of the stripe that was loaded last. */
  public void readIntegers(VectorizedRowBatch batch, int count) throws Unspliceable {
    for (int i = 0; i < leading.length; i++) {
      leading[i].read(((LongColumnVector) batch.cols[i]).vector, count);
    }
    batch.size = count;
    batch.selectedInUse = false;
  }

  @Override
  public void close() {
    decompressor.close();
  }
}
