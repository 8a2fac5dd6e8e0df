package acidcompactor.plan;

import acidcompactor.model.StagingName;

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

  Deletable(String path, Kind kind, String reason) {
    this.path = path;
    this.kind = kind;
    this.reason = reason;
  }

  /** A work directory, which readers never see. */
  public static Deletable staging(StagingName name, String reason) {
    return new Deletable(name.toString(), Kind.STAGING, reason);
  }

  /** Relative to the table or partition directory. */
  public String path() {
    return path;
  }

  public Kind kind() {
    return kind;
  }

  public String reason() {
    return reason;
  }

  @Override
  public String toString() {
    return path;
  }
}
