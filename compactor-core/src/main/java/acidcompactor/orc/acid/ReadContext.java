package acidcompactor.orc.acid;

import acidcompactor.model.Progress;
import acidcompactor.model.WriteIds;
import acidcompactor.orc.OutputFormat;
import acidcompactor.storage.Location;

/** What reading a compaction's inputs needs. */
interface ReadContext {
  Location partition();

  OutputFormat format();

  WriteIds writeIds();

  Progress progress();
}
