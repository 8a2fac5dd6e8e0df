package acidcompactor.orc;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.PhysicalWriter;
import org.apache.orc.impl.OutStream;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.SerializationUtils;
import org.apache.orc.impl.writer.StreamOptions;
import org.apache.orc.impl.writer.WriterEncryptionVariant;

/** An output's codec, on loan to one thread. */
public final class Compressor implements AutoCloseable {
  private final PhysicalFsWriter lender;
  private final StreamOptions options;
  private final OrcFile.CompressionStrategy strategy;

  public Compressor(OutputFormat format) throws IOException {
    OrcFile.WriterOptions table = format.writerOptions();
    // Only ORC's own file writer can apply a table's Zstandard settings. It writes nothing here.
    lender =
        new PhysicalFsWriter(
            new FSDataOutputStream(OutputStream.nullOutputStream(), null),
            table,
            new WriterEncryptionVariant[0]);
    options = new StreamOptions(lender.getStreamOptions());
    if (format.codec() == CompressionKind.ZLIB && NativeDeflate.isAvailable()) {
      NativeDeflate deflate = new NativeDeflate();
      options.withCodec(deflate, deflate.getDefaultOptions());
    }
    strategy = table.getCompressionStrategy();
  }

  StreamOptions options() {
    return options;
  }

  /** A stream that compresses as ORC would for that kind of content. */
  public OutStream stream(OrcProto.Stream.Kind kind, Chunks into) {
    return new OutStream(
        kind, SerializationUtils.getCustomizedCodec(options, strategy, kind), into);
  }

  /** Compresses a footer or an index. */
  Chunks compress(byte[] message) throws IOException {
    Chunks chunks = new Chunks();
    OutStream out = new OutStream("metadata", options, chunks);
    out.write(message);
    out.flush();
    return chunks;
  }

  @Override
  public void close() throws IOException {
    if (options.getCodec() instanceof NativeDeflate deflate) {
      deflate.close();
    }
    lender.close();
  }

  /** The bytes of one stream. */
  public static final class Chunks implements PhysicalWriter.OutputReceiver {
    private final List<ByteBuffer> buffers = new ArrayList<>();
    private long length;
    private boolean suppressed;

    public Chunks() {}

    @Override
    public void output(ByteBuffer buffer) {
      if (suppressed) {
        return;
      }
      length += buffer.remaining();
      // ORC hands over a whole buffer however little is in it.
      buffers.add(
          buffer.remaining() < buffer.capacity() / 2
              ? ByteBuffer.allocate(buffer.remaining()).put(buffer).flip()
              : buffer);
    }

    @Override
    public void suppress() {
      reset();
      suppressed = true;
    }

    boolean isSuppressed() {
      return suppressed;
    }

    public long length() {
      return length;
    }

    /** Returns the length. */
    long writeTo(OutputStream out) throws IOException {
      write(buffers, out);
      return length;
    }

    @SuppressWarnings("ByteBufferBackingArray")
    static void write(List<ByteBuffer> buffers, OutputStream out) throws IOException {
      for (ByteBuffer buffer : buffers) {
        out.write(buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining());
      }
    }

    List<ByteBuffer> buffers() {
      return buffers;
    }

    void reset() {
      buffers.clear();
      length = 0;
      suppressed = false;
    }
  }
}
