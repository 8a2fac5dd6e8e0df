package acidcompactor.run;

import acidcompactor.model.Progress;
import acidcompactor.model.Rewritten;
import acidcompactor.storage.Staging;
import java.io.IOException;

/** Does a compaction's rewriting somewhere else. What it leaves in staging is checked here. */
public interface CompactionRunner {
  Rewritten rewrite(Job job, Staging staging, Progress progress) throws IOException;
}
