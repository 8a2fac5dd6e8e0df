package acidcompactor.orc.acid;

import acidcompactor.orc.CopiedStripe;
import acidcompactor.orc.OrcInput;
import acidcompactor.orc.Stripe;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Writes a bucket's surviving inserts, piece by piece. */
final class InsertRewriter {
  private InsertRewriter() {}

  static Recoder.Dropped write(
      RewriteContext context, List<Piece> pieces, DeletedRows deleted, EventFileWriter out)
      throws IOException {
    Recoder.Dropped dropped = Recoder.Dropped.NONE;
    for (List<Piece> run : runs(pieces)) {
      if (run.get(0) instanceof Piece.Copy) {
        copy(context, run, out);
      } else {
        dropped = dropped.plus(recode(context, run, deleted, out::append));
      }
    }
    return dropped;
  }

  /** Groups neighbours that are decoded, and neighbours that are copied from one file. */
  private static List<List<Piece>> runs(List<Piece> pieces) {
    List<List<Piece>> runs = new ArrayList<>();
    Optional<String> source = Optional.empty();
    for (Piece piece : pieces) {
      Optional<String> next =
          piece instanceof Piece.Copy copy ? Optional.of(copy.file().path()) : Optional.empty();
      if (runs.isEmpty() || !next.equals(source)) {
        runs.add(new ArrayList<>());
      }
      runs.get(runs.size() - 1).add(piece);
      source = next;
    }
    return runs;
  }

  private static void copy(RewriteContext context, List<Piece> run, EventFileWriter out)
      throws IOException {
    InputFile file = ((Piece.Copy) run.get(0)).file();
    try (OrcInput input = file.open(context.partition(), context.format())) {
      for (Piece piece : run) {
        Piece.Copy copy = (Piece.Copy) piece;
        Stripe stripe = new CopiedStripe(input, copy.stripe(), context.progress());
        out.append(new KeyedStripe(stripe, copy.keys(), input.name()));
      }
    }
  }

  private static Recoder.Dropped recode(
      RewriteContext context, List<Piece> run, DeletedRows deleted, KeyedStripe.Sink sink)
      throws IOException {
    try (Recoder recoder = new Recoder(context, deleted, sink)) {
      for (Piece piece : run) {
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
