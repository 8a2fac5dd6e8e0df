package acidcompactor.model;

/** The two kinds of transactional table. */
public enum TableKind {
  /** ORC event files: rows have keys and can be deleted. */
  FULL_ACID,
  /** Ordinary files of any format: only a directory's name says whether its rows count. */
  INSERT_ONLY
}
