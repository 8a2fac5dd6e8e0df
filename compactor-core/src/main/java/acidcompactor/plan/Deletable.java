package acidcompactor.plan;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.StagingName;
import java.util.List;

/** Something that no reader needs. Only planning makes one, and the deleter takes nothing else. */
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

  /** A work directory, which readers never see. */
  public static Deletable staging(StagingName name, String reason) {
    return new Deletable(name.toString(), Kind.STAGING, reason);
  }

  /** An output that was begun in place and is not wanted. Its transaction has not committed. */
  public static Deletable unwanted(DirectoryName output) {
    if (output.txn().isEmpty()) {
      throw new IllegalArgumentException(output + " is visible");
    }
    return new Deletable(output.text(), Kind.ABORTED_DIRECTORY, "it is empty or unfinished");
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
