package acidcompactor.model;

/**
 * What a rewrite read and wrote.
 *
 * @param rowsIn inserted rows among the inputs, whether or not they are still live
 * @param stripesRewritten input stripes, row groups or blocks that were decoded
 */
public record Tally(
    long rowsIn,
    long rowsOut,
    long deletesIn,
    long deletesOut,
    long stripesCopied,
    long stripesRewritten,
    long bytesCopied) {
  public static final Tally ZERO = new Tally(0, 0, 0, 0, 0, 0, 0);

  public Tally plus(Tally other) {
    return new Tally(
        rowsIn + other.rowsIn,
        rowsOut + other.rowsOut,
        deletesIn + other.deletesIn,
        deletesOut + other.deletesOut,
        stripesCopied + other.stripesCopied,
        stripesRewritten + other.stripesRewritten,
        bytesCopied + other.bytesCopied);
  }
}
