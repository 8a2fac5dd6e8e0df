package acidcompactor.plan;

/** How much a request may rewrite. */
public enum Purpose {
  /** All that its type says. */
  COMPACT,
  /** Only what keeps an aborted write's rows on disk. */
  REMOVE_ABORTS,
  /** Nothing: a switch forbids it, so there is only cleaning to do. */
  CLEAN
}
