package acidcompactor.model;

import java.io.IOException;

/** Hears how far a compaction is, and may stop it. Called from several threads. */
public interface Progress {
  Progress NONE = bytes -> {};

  /** Called once, with the input bytes that the rewrite will go through. */
  default void begin(long totalBytes) {}

  /** Called between batches. It throws to cancel the work. */
  void advance(long bytes) throws CompactionException;

  /** Throws unless the work may still be committed, as far as asking now can tell. */
  default void confirm() throws IOException {
    advance(0);
  }

  /** Names the cluster job that does the work. */
  default void runsAs(String job) {}
}
