package acidcompactor.model;

import java.util.Locale;

/** What a compaction merges. */
public enum CompactionType {
  /** Deltas only, keeping every event. */
  MINOR,
  /** Everything, into a base without deleted rows. */
  MAJOR;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
