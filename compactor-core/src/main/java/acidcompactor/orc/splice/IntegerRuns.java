package acidcompactor.orc.splice;

/** What the decoder and the encoder of ORC's second integer encoding share. */
final class IntegerRuns {
  static final int LONGEST = 512;

  // The top two bits of a run's header.
  static final int SHORT_REPEAT = 0;
  static final int DIRECT = 1;
  static final int PATCHED_BASE = 2;
  static final int DELTA = 3;

  private static final int EXACT_WIDTHS = 24;
  private static final int[] LARGER_WIDTHS = {26, 28, 30, 32, 40, 48, 56, 64};

  private IntegerRuns() {}

  /** The number of bits that a header's five-bit code stands for. */
  static int widthOf(int code) {
    return code < EXACT_WIDTHS ? code + 1 : LARGER_WIDTHS[code - EXACT_WIDTHS];
  }

  /** The code of the narrowest width that holds so many bits. */
  static int codeOf(int bits) {
    int code = Math.min(bits - 1, EXACT_WIDTHS);
    while (widthOf(code) < bits) {
      code++;
    }
    return code;
  }

  static long zigzag(long value) {
    return (value << 1) ^ (value >> 63);
  }

  static long unzigzag(long value) {
    return (value >>> 1) ^ -(value & 1);
  }
}
