package acidcompactor.model;

import java.util.List;

/** The directories that a rewrite has staged and wants published, and what went into them. */
public record Rewritten(List<DirectoryName> outputs, Tally tally) {}
