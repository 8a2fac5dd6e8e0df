package acidcompactor.orc.acid;

import acidcompactor.model.Progress;
import acidcompactor.model.WriteIds;
import acidcompactor.orc.OutputFormat;
import acidcompactor.pool.TaskPool;
import acidcompactor.storage.Location;
import acidcompactor.storage.Staging;

/** What every bucket of one compaction shares. */
record RewriteContext(
    Location partition,
    Staging staging,
    OutputFormat format,
    WriteIds writeIds,
    TaskPool pool,
    Progress progress)
    implements ReadContext {}
