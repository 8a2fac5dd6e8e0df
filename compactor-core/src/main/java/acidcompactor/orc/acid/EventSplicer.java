package acidcompactor.orc.acid;

import static java.util.Objects.requireNonNull;

import acidcompactor.model.CompactionException;
import acidcompactor.model.KeyRange;
import acidcompactor.orc.OutputFormat;
import acidcompactor.orc.Stripe;
import acidcompactor.orc.splice.RawStripe;
import acidcompactor.orc.splice.Splicer;
import acidcompactor.orc.splice.StripeLoader;
import acidcompactor.orc.splice.Unspliceable;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Joins stripes of inserts into one, less their deleted and aborted rows, without recoding them.
 */
final class EventSplicer {
  /** Each row costs a byte while its stripe is spliced. */
  static final long MOST_ROWS = 16_000_000;

  private final RewriteContext context;
  private final LiveEvents liveEvents;
  private final Splicer splicer;
  private final EventBatch batch = new EventBatch(Events.keysOnly().createRowBatch());
  private @Nullable KeyRange keys;
  private String origin = "";

  private EventSplicer(RewriteContext context, DeletedRows deleted) {
    this.context = context;
    this.liveEvents = new LiveEvents(context.writeIds(), deleted);
    this.splicer = new Splicer(context.format(), context.progress());
  }

  /** Whether a piece's stripes are worth trying. */
  static boolean accepts(Piece piece, OutputFormat format) {
    return piece instanceof Piece.Decode decode
        && format.canHoldValuesOf(decode.file().traits())
        && decode
            .stripes()
            .allMatch(one -> one.rows() <= MOST_ROWS && one.bytes() <= RawStripe.MOST_BYTES);
  }

  /** Each piece is one stripe. Nothing has reached the sink if it throws {@link Unspliceable}. */
  static LiveEvents.Dropped splice(
      RewriteContext context, List<Piece> run, DeletedRows deleted, KeyedStripe.Sink sink)
      throws IOException {
    EventSplicer events = new EventSplicer(context, deleted);
    try (StripeLoader loader = new StripeLoader(context.format(), Events.ROW)) {
      for (Piece piece : run) {
        events.add((Piece.Decode) piece, loader);
      }
    }
    Optional<Stripe> stripe = events.splicer.finish(context.pool());
    if (stripe.isPresent()) {
      sink.append(new KeyedStripe(stripe.get(), requireNonNull(events.keys), events.origin));
    }
    return events.liveEvents.dropped();
  }

  private void add(Piece.Decode piece, StripeLoader loader) throws IOException {
    InputFile file = piece.file();
    Location partition = context.partition();
    String name = partition.display(file.path());
    RawStripe stripe =
        loader.load(partition, file.path(), file.stripes().get(piece.from()), file.traits());
    BitSet dropped = new BitSet();
    for (int row = 0; row < stripe.rows(); ) {
      context.progress().advance(0);
      int count = Math.min(batch.vectors().getMaxSize(), stripe.rows() - row);
      loader.readIntegers(batch.vectors(), count);
      if (!batch.isAll(Events.INSERT)) {
        throw new Unspliceable("it holds other events than inserts");
      }
      liveEvents.retain(batch, name);
      if (batch.size() < count) {
        dropped.set(row, row + count);
        for (int n = 0; n < batch.size(); n++) {
          dropped.clear(row + batch.position(n));
        }
      }
      if (batch.size() > 0) {
        noteKeys(name);
      }
      row += count;
    }
    splicer.add(stripe, dropped);
  }

  private void noteKeys(String file) throws CompactionException {
    if (keys == null) {
      origin = file;
    } else if (keys.last().compareTo(batch.firstKey()) >= 0) {
      throw EventEncoder.outOfOrder(file, batch.firstKey());
    }
    keys = new KeyRange(keys == null ? batch.firstKey() : keys.first(), batch.lastKey());
  }
}
