package acidcompactor.orc.acid;

import static java.util.Objects.requireNonNull;

import acidcompactor.model.CompactionException;
import acidcompactor.model.KeyRange;
import acidcompactor.model.RowKey;
import acidcompactor.orc.OutputFormat;
import acidcompactor.orc.Stripe;
import acidcompactor.orc.StripeEncoder;
import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Encodes batches of events into stripes, and notes each stripe's first and last key. */
final class EventEncoder implements Closeable {
  private final StripeEncoder encoder;
  private final KeyedStripe.Sink sink;
  private @Nullable KeyRange keys;
  private String origin = "";

  EventEncoder(OutputFormat format, KeyedStripe.Sink sink) throws IOException {
    this.encoder = new StripeEncoder(format);
    this.sink = sink;
  }

  /** Adds inserts, whose keys must be unique and must follow all that came before. */
  void addInserts(EventBatch batch, String file) throws IOException {
    if (batch.size() > 0 && keys != null && keys.last().compareTo(batch.firstKey()) >= 0) {
      throw outOfOrder(file, batch.firstKey());
    }
    add(batch, file);
  }

  void add(EventBatch batch, String file) throws IOException {
    if (batch.size() == 0) {
      return;
    }
    if (keys == null) {
      origin = file;
    }
    keys = new KeyRange(keys == null ? batch.firstKey() : keys.first(), batch.lastKey());
    emit(encoder.add(batch.vectors(), file));
  }

  void flush() throws IOException {
    emit(encoder.flush());
  }

  private void emit(Optional<Stripe> stripe) throws IOException {
    if (stripe.isPresent()) {
      sink.append(new KeyedStripe(stripe.get(), requireNonNull(keys), origin));
      keys = null;
    }
  }

  /** Hive's compactor would keep one of two rows with the same key, and lose the other. */
  static CompactionException outOfOrder(String file, RowKey near) {
    return CompactionException.refused(
        file
            + " has row ids that repeat or are out of order, near ("
            + near
            + "), so merging it could lose rows."
            + " Give the rows new ids with INSERT OVERWRITE, then try again.");
  }

  @Override
  public void close() throws IOException {
    encoder.close();
  }
}
