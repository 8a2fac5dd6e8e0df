package acidcompactor.orc.acid;

import acidcompactor.orc.CopiedStripe;
import acidcompactor.orc.OrcInput;
import acidcompactor.orc.Stripe;
import acidcompactor.orc.splice.Unspliceable;
import acidcompactor.pool.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a bucket's surviving inserts. Later pieces are encoded while earlier ones are written. */
final class InsertRewriter {
  private static final Logger LOG = LoggerFactory.getLogger(InsertRewriter.class);
  private final RewriteContext context;
  private final DeletedRows deleted;
  private final EventFileWriter out;
  private LiveEvents.Dropped dropped = LiveEvents.Dropped.NONE;

  private InsertRewriter(RewriteContext context, DeletedRows deleted, EventFileWriter out) {
    this.context = context;
    this.deleted = deleted;
    this.out = out;
  }

  static LiveEvents.Dropped write(
      RewriteContext context, List<Piece> pieces, DeletedRows deleted, EventFileWriter out)
      throws IOException {
    InsertRewriter rewriter = new InsertRewriter(context, deleted, out);
    context.pool().run(Runs.of(pieces, context.format()).stream().map(rewriter::step).toList());
    return rewriter.dropped;
  }

  private Step step(Run run) {
    return run.method() == Run.Method.COPY
        ? Step.inTurn(() -> copy(run.pieces()))
        : new Rewrite(run);
  }

  private void copy(List<Piece> run) throws IOException {
    InputFile file = ((Piece.Copy) run.get(0)).file();
    try (OrcInput input = file.open(context.partition(), context.format())) {
      for (Piece piece : run) {
        Piece.Copy copy = (Piece.Copy) piece;
        Stripe stripe = new CopiedStripe(input, copy.stripe(), context.progress());
        out.append(new KeyedStripe(stripe, copy.keys(), input.name()));
      }
    }
    // The disk can work while the next stripes are being encoded.
    out.syncIfLarge();
  }

  private final class Rewrite implements Step {
    private final Run run;

    Rewrite(Run run) {
      this.run = run;
    }

    @Override
    public OptionalLong memory() {
      long bytes = run.pieces().stream().mapToLong(Piece::bytesRead).sum();
      return OptionalLong.of(bytes + context.format().memoryToRecode(bytes, bytes));
    }

    @Override
    public Rest prepare() throws IOException {
      List<KeyedStripe> stripes = new ArrayList<>();
      LiveEvents.Dropped ofRun = rewrite(stripes::add);
      return () -> {
        for (KeyedStripe stripe : stripes) {
          out.append(stripe);
        }
        stripes.clear();
        dropped = dropped.plus(ofRun);
      };
    }

    @Override
    public void run() throws IOException {
      dropped = dropped.plus(rewrite(out::append));
    }

    private LiveEvents.Dropped rewrite(KeyedStripe.Sink sink) throws IOException {
      if (run.method() == Run.Method.SPLICE) {
        try {
          return EventSplicer.splice(context, run.pieces(), deleted, sink);
        } catch (Unspliceable e) {
          LOG.debug("Recoding stripes of {}, because {}", context.partition(), e.getMessage(), e);
        }
      }
      try (Recoder recoder = new Recoder(context, deleted, sink)) {
        for (Piece piece : run.pieces()) {
          if (piece instanceof Piece.Decode decode) {
            recoder.add(decode);
          } else {
            recoder.add((Piece.Interleave) piece);
          }
        }
        return recoder.finish();
      }
    }
  }
}
