package acidcompactor.orc.acid;

import java.util.List;

/** Consecutive pieces that one thread takes together. */
record Run(Method method, List<Piece> pieces) {
  enum Method {
    /** Stripes of one file, as bytes. */
    COPY,
    /** Single stripes, joined into one on their encoded streams. */
    SPLICE,
    /** Anything, through ORC's reader and writer. */
    RECODE
  }
}
