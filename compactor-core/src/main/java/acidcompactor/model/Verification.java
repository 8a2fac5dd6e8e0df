package acidcompactor.model;

/** How an output is checked before it is published. */
public enum Verification {
  /** Footers, framing, key indexes and row arithmetic. */
  COUNTS,
  /** Also checksums of every key and value, through the plain reader. */
  FULL
}
