package acidcompactor.orc.acid;

import acidcompactor.model.KeyRange;
import java.util.List;

/** A part of a bucket's inserts, and what will be done with it. Pieces are in key order. */
sealed interface Piece {
  /** Its size in the input. */
  long bytes();

  long rows();

  /** A stripe that goes to the output as bytes. */
  record Copy(InputFile file, int stripe, KeyRange keys) implements Piece {
    @Override
    public long bytes() {
      return file.stripes().get(stripe).bytes();
    }

    @Override
    public long rows() {
      return file.stripes().get(stripe).rows();
    }
  }

  /** Stripes that are decoded, from {@code from} up to, but not including, {@code to}. */
  record Decode(InputFile file, int from, int to) implements Piece {
    @Override
    public long bytes() {
      return file.stripes().subList(from, to).stream().mapToLong(InputFile.StripeSize::bytes).sum();
    }

    @Override
    public long rows() {
      return file.stripes().subList(from, to).stream().mapToLong(InputFile.StripeSize::rows).sum();
    }
  }

  /** Files whose keys may interleave, and which are therefore decoded side by side. */
  record Interleave(List<InputFile> files) implements Piece {
    @Override
    public long bytes() {
      return files.stream().mapToLong(InputFile::length).sum();
    }

    @Override
    public long rows() {
      return files.stream().mapToLong(InputFile::rows).sum();
    }
  }
}
