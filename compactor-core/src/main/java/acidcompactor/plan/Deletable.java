package acidcompactor.plan;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.DirectoryName;
import java.util.List;

/**
 * Something that no reader needs. Only {@link CleanupPlanner} makes one, and the deleter takes
 * nothing else.
 */
public final class Deletable {
  /** Why it can go. */
  public enum Kind {
    OBSOLETE_DIRECTORY,
    OBSOLETE_ORIGINAL,
    ABORTED_DIRECTORY,
    STAGING
  }

  private final String path;
  private final Kind kind;
  private final String reason;

  private final List<DirectoryName> replacedBy;

  Deletable(String path, Kind kind, List<AcidDirectory> replacedBy) {
    this(path, kind, "replaced by " + replacedBy.get(0), replacedBy);
  }

  Deletable(String path, Kind kind, String reason) {
    this(path, kind, reason, List.of());
  }

  private Deletable(String path, Kind kind, String reason, List<AcidDirectory> replacedBy) {
    this.replacedBy = replacedBy.stream().map(AcidDirectory::name).toList();
    this.path = path;
    this.kind = kind;
    this.reason = reason;
  }

  /** Relative to the table or partition directory. */
  public String path() {
    return path;
  }

  public Kind kind() {
    return kind;
  }

  /** The directories that now hold its rows. */
  public List<DirectoryName> replacedBy() {
    return replacedBy;
  }

  public String reason() {
    return reason;
  }

  @Override
  public String toString() {
    return path;
  }
}
