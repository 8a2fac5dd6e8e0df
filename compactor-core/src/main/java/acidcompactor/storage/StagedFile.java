package acidcompactor.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.Checksum;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FSError;

/** A file being written. If it is durable, flushing or closing it forces it to disk. */
final class StagedFile extends OutputStream {
  private final FSDataOutputStream out;
  private final boolean durable;
  private final Checksum checksum;
  private boolean closed;

  StagedFile(FSDataOutputStream out, boolean durable, Checksum checksum) {
    this.checksum = checksum;
    this.out = out;
    this.durable = durable;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    checksum.update(bytes, offset, length);
    try {
      out.write(bytes, offset, length);
    } catch (FSError e) {
      throw asException(e);
    }
  }

  @Override
  public void flush() throws IOException {
    try {
      if (durable) {
        out.hsync();
      }
    } catch (FSError e) {
      throw asException(e);
    }
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (out) {
      flush();
    } catch (FSError e) {
      throw asException(e);
    }
  }

  /** Hadoop's local streams report a full disk as an Error. */
  private static IOException asException(Error error) {
    return new IOException(error.getMessage(), error.getCause());
  }
}
