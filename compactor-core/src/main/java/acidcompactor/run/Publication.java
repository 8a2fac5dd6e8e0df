package acidcompactor.run;

/** How an output becomes visible. */
public enum Publication {
  /** By one rename, at once. */
  RENAME,
  /** By a rename to a name with a {@code _v} suffix, and then the commit. */
  RENAME_AND_COMMIT,
  /** By the commit alone: it is written under its {@code _v} name, as a rename would be a copy. */
  COMMIT
}
