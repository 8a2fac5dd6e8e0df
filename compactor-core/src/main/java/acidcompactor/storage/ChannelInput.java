package acidcompactor.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.apache.hadoop.fs.FSInputStream;

/** A local file as a Hadoop stream, with no buffer of its own. */
final class ChannelInput extends FSInputStream {
  // The JDK reads through a native buffer of the request's size, and keeps it for the thread.
  private static final int LARGEST_READ = 1 << 20;

  private final FileChannel channel;
  private long position;

  ChannelInput(FileChannel channel) {
    this.channel = channel;
  }

  @Override
  public int read(long at, byte[] buffer, int offset, int length) throws IOException {
    return length == 0
        ? 0
        : channel.read(ByteBuffer.wrap(buffer, offset, Math.min(length, LARGEST_READ)), at);
  }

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

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
