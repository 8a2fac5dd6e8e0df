package acidcompactor.orc;

import org.apache.orc.StripeInformation;

/** Where a stripe's three parts lie in its file. */
public record StripeExtent(
    long offset, long indexBytes, long dataBytes, long footerBytes, long rows) {
  public static StripeExtent of(StripeInformation stripe) {
    return new StripeExtent(
        stripe.getOffset(),
        stripe.getIndexLength(),
        stripe.getDataLength(),
        stripe.getFooterLength(),
        stripe.getNumberOfRows());
  }

  public long bytes() {
    return indexBytes + dataBytes + footerBytes;
  }
}
