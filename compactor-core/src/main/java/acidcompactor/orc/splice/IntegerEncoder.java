package acidcompactor.orc.splice;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.apache.orc.impl.OutStream;
import org.apache.orc.impl.PositionRecorder;
import org.apache.orc.impl.PositionedOutputStream;
import org.apache.orc.impl.RunLengthIntegerWriterV2;

/**
 * Writes ORC's second integer encoding. Even steps and plain bit packing are most data, and are
 * done here in bulk. Numbers that a cleverer run might shrink go to ORC's own, slower, encoder.
 */
final class IntegerEncoder {
  private static final int PROBE = 8;
  private static final int LONGEST_SHORT_REPEAT = 10;
  private static final int BITS_WORTH_A_RUN = 64;
  private static final long SAFE_TO_SUBTRACT = 1L << 52;

  private final OutStream out;
  private final boolean signed;
  private final boolean favourSpeed;
  private final RunLengthIntegerWriterV2 thorough;
  private final long[] values = new long[8 * IntegerRuns.LONGEST];
  private final ByteBuffer run = ByteBuffer.allocate(2 + (IntegerRuns.LONGEST + 1) * Long.BYTES);
  private int size;

  IntegerEncoder(OutStream out, boolean signed, boolean favourSpeed) {
    this.out = out;
    this.signed = signed;
    this.favourSpeed = favourSpeed;
    this.thorough = new RunLengthIntegerWriterV2(new Unflushed(), signed, favourSpeed);
  }

  void write(long value) throws IOException {
    if (size == values.length) {
      drain();
    }
    values[size++] = value;
  }

  void write(long[] more, int count) throws IOException {
    if (size + count > values.length) {
      drain();
    }
    System.arraycopy(more, 0, values, size, count);
    size += count;
  }

  /** Starts a new run, and records where. */
  void mark(PositionRecorder position) throws IOException {
    drain();
    out.getPosition(position);
    position.addPosition(0);
  }

  void drain() throws IOException {
    int written = 0;
    for (int probe = nextProbe(0);
        probe < size;
        probe = nextProbe(Math.max(written, probe + PROBE))) {
      long step = values[probe + 1] - values[probe];
      int from = evenFrom(probe, step, Math.max(written, probe - PROBE));
      int to = evenUntil(probe, step, Math.min(size, from + IntegerRuns.LONGEST));
      if (to - from > LONGEST_SHORT_REPEAT
          && (to - from) * width(stored(values[from]) | stored(values[to - 1]))
              >= BITS_WORTH_A_RUN) {
        writeUneven(written, from);
        writeEven(values[from], step, to - from);
        written = to;
      }
    }
    writeUneven(written, size);
    size = 0;
  }

  /** The next place where a few numbers seem to go by even steps; or the end. */
  private int nextProbe(int from) {
    for (int probe = from; probe + PROBE <= size; probe += PROBE) {
      long step = values[probe + 1] - values[probe];
      if (values[probe + PROBE - 1] - values[probe] == (PROBE - 1) * step
          && isSafe(values[probe])
          && isSafe(step)) {
        return probe;
      }
    }
    return size;
  }

  private int evenFrom(int probe, long step, int earliest) {
    int from = probe;
    while (from > earliest && values[from] - values[from - 1] == step) {
      from--;
    }
    return from;
  }

  private int evenUntil(int probe, long step, int latest) {
    int to = probe + 1;
    while (to < latest && values[to] - values[to - 1] == step) {
      to++;
    }
    return to;
  }

  /** Readers in other languages must not be made to overflow. */
  private static boolean isSafe(long value) {
    return value > -SAFE_TO_SUBTRACT && value < SAFE_TO_SUBTRACT;
  }

  private long stored(long value) {
    return signed ? IntegerRuns.zigzag(value) : value;
  }

  private static int width(long bits) {
    return Long.SIZE - Long.numberOfLeadingZeros(bits | 1);
  }

  private void writeEven(long first, long step, int count) throws IOException {
    startRun(IntegerRuns.DELTA, 0, count);
    putVarint(stored(first));
    putVarint(IntegerRuns.zigzag(step));
    out.write(run.array(), 0, run.position());
  }

  private void writeUneven(int start, int end) throws IOException {
    for (int from = start; from < end; from += IntegerRuns.LONGEST) {
      int to = Math.min(end, from + IntegerRuns.LONGEST);
      int width = widest(from, to);
      if (favourSpeed && !hasPattern(from, to, width)) {
        writePacked(from, to, width);
      } else {
        writeThoroughly(from, to);
      }
    }
  }

  private int widest(int from, int to) {
    long bits = 0;
    for (int i = from; i < to; i++) {
      bits |= stored(values[i]);
    }
    return width(bits);
  }

  private void writeThoroughly(int from, int to) throws IOException {
    for (int i = from; i < to; i++) {
      thorough.write(values[i]);
    }
    thorough.flush();
  }

  /** Whether the numbers are in order, often repeat, or are narrow but for a few. */
  private boolean hasPattern(int from, int to, int width) {
    int rises = 0;
    int falls = 0;
    int wide = 0;
    for (int i = from + 1; i < to; i++) {
      // Sign bits, because random numbers would defeat the branch predictor.
      rises += (int) ((values[i - 1] - values[i]) >>> 63);
      falls += (int) ((values[i] - values[i - 1]) >>> 63);
      wide += (int) (-(stored(values[i]) >>> Math.max(0, width - 2)) >>> 63);
    }
    int pairs = to - from - 1;
    int repeats = pairs - rises - falls;
    if (width <= 2) {
      return repeats > pairs - pairs / 16;
    }
    return rises == 0
        || falls == 0
        || repeats > pairs / (width > Byte.SIZE ? 4 : 2)
        || wide < pairs / 8;
  }

  /** Widths fill or divide bytes, which suits the codec that follows. */
  private void writePacked(int from, int to, int needed) throws IOException {
    int width = needed <= 2 ? needed : needed <= 4 ? 4 : (needed + 7) / Byte.SIZE * Byte.SIZE;
    startRun(IntegerRuns.DIRECT, IntegerRuns.codeOf(width), to - from);
    int end = run.position();
    if (width >= Byte.SIZE) {
      for (int i = from; i < to; i++, end += width / Byte.SIZE) {
        run.putLong(end, stored(values[i]) << (Long.SIZE - width));
      }
    } else {
      for (int i = from; i < to; end++) {
        long packed = 0;
        for (int shift = Byte.SIZE - width; shift >= 0 && i < to; shift -= width) {
          packed |= stored(values[i++]) << shift;
        }
        run.put(end, (byte) packed);
      }
    }
    out.write(run.array(), 0, end);
  }

  private void startRun(int kind, int widthCode, int count) {
    run.clear().putShort((short) (kind << 14 | widthCode << 9 | (count - 1)));
  }

  private void putVarint(long value) {
    long rest = value;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      run.put((byte) (rest | 0x80));
    }
    run.put((byte) rest);
  }

  /** Lets ORC's encoder end a run without ending the stream's chunk. */
  private final class Unflushed extends PositionedOutputStream {
    @Override
    public void write(int value) throws IOException {
      out.write(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
    }

    @Override
    public void getPosition(PositionRecorder recorder) {
      out.getPosition(recorder);
    }

    @Override
    public long getBufferSize() {
      return out.getBufferSize();
    }

    @Override
    public void changeIv(Consumer<byte[]> modifier) {
      out.changeIv(modifier);
    }
  }
}
