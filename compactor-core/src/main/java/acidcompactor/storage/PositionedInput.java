package acidcompactor.storage;

import java.io.IOException;
import org.apache.hadoop.fs.FSInputStream;

/** A Hadoop stream over a source that can only be read by position. */
public abstract class PositionedInput extends FSInputStream {
  private long position;

  protected PositionedInput() {}

  @Override
  public abstract int read(long at, byte[] buffer, int offset, int length) throws IOException;

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = read(position, buffer, offset, length);
    position += Math.max(0, count);
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public void seek(long target) {
    position = target;
  }

  @Override
  public long getPos() {
    return position;
  }

  @Override
  public boolean seekToNewSource(long target) {
    return false;
  }
}
