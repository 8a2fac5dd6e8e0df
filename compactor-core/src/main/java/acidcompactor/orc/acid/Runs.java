package acidcompactor.orc.acid;

import acidcompactor.orc.OutputFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Groups a bucket's pieces into the units of work that threads take. */
final class Runs {
  private static final long SMALLEST_SHARE = 8L << 20;
  private static final long ROWS_WORTH_TWO_THREADS = 150_000;

  private Runs() {}

  /** Each run is either copies from one file, or pieces that are encoded together. */
  static List<List<Piece>> of(List<Piece> pieces, OutputFormat format) {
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
    return runs.stream()
        .flatMap(run -> run.get(0) instanceof Piece.Copy ? Stream.of(run) : split(run, format))
        .toList();
  }

  /** The input that one thread encodes at a time. Every run ends a stripe, so it is not small. */
  static long share(OutputFormat format) {
    return Math.max(SMALLEST_SHARE, format.stripeSize() / 2);
  }

  private static Stream<List<Piece>> split(List<Piece> run, OutputFormat format) {
    long bytes = run.stream().mapToLong(Piece::bytes).sum();
    long rows = run.stream().mapToLong(Piece::rows).sum();
    long count = Math.max(bytes / share(format), rows < ROWS_WORTH_TWO_THREADS ? 1 : 2);
    List<Piece> pieces = new ArrayList<>();
    for (Piece piece : run) {
      // Recent deletes touch only a base's last stripe, which would then keep one thread busy.
      if (count > 1 && piece.bytes() > bytes * 3 / 4 && piece instanceof Piece.Decode most) {
        pieces.addAll(most.halves());
      } else {
        pieces.add(piece);
      }
    }
    Map<Long, List<Piece>> parts = new TreeMap<>();
    long before = 0;
    for (Piece piece : pieces) {
      long part = (long) ((before + piece.bytes() / 2.0) / (bytes + 1) * count);
      parts.computeIfAbsent(part, unused -> new ArrayList<>()).add(piece);
      before += piece.bytes();
    }
    return parts.values().stream();
  }
}
