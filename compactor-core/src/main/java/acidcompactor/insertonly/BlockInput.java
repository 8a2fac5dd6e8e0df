package acidcompactor.insertonly;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * The bytes under Hadoop's Snappy and LZ4 streams, which take a cut-off block for a clean end. They
 * read lengths byte by byte and data in bulk, so we can tell where the end came.
 */
final class BlockInput extends FilterInputStream {
  private int lengthBytes;
  private boolean dataIsOwed;
  private boolean cutOff;

  BlockInput(InputStream in) {
    super(in);
  }

  @Override
  public int read() throws IOException {
    int value = in.read();
    if (value < 0) {
      cutOff |= dataIsOwed || lengthBytes % Integer.BYTES != 0;
    } else {
      lengthBytes++;
      dataIsOwed |= value != 0;
    }
    return value;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    int count = in.read(into, offset, length);
    cutOff |= count < 0;
    lengthBytes = 0;
    dataIsOwed = false;
    return count;
  }

  void requireWhole() throws EOFException {
    if (cutOff) {
      throw new EOFException("its last block is cut off");
    }
  }
}
