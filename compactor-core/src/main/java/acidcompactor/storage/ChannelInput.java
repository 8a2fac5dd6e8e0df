package acidcompactor.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** A local file as a Hadoop stream, with no buffer of its own. */
final class ChannelInput extends PositionedInput {
  // The JDK reads through a native buffer of the request's size, and keeps it for the thread.
  private static final int LARGEST_READ = 1 << 20;

  private final FileChannel channel;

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
  public void close() throws IOException {
    channel.close();
  }
}
