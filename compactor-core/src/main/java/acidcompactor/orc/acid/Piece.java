package acidcompactor.orc.acid;

import acidcompactor.model.KeyRange;
import java.util.List;

/** A part of a bucket's inserts, and what will be done with it. Pieces are in key order. */
sealed interface Piece {
  /** A stripe that goes to the output as bytes. */
  record Copy(InputFile file, int stripe, KeyRange keys) implements Piece {}

  /** Stripes that are decoded, from {@code from} up to, but not including, {@code to}. */
  record Decode(InputFile file, int from, int to) implements Piece {}

  /** Files whose keys may interleave, and which are therefore decoded side by side. */
  record Interleave(List<InputFile> files) implements Piece {}
}
