package acidcompactor.orc.acid;

import acidcompactor.model.KeyRange;
import acidcompactor.orc.Stripe;
import java.io.IOException;

/**
 * A stripe of events and its first and last key.
 *
 * @param origin the input file of its first event
 */
record KeyedStripe(Stripe stripe, KeyRange keys, String origin) {
  /** Takes stripes in key order. */
  interface Sink {
    void append(KeyedStripe stripe) throws IOException;
  }
}
