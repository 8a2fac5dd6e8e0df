package acidcompactor.metastore;

import acidcompactor.model.TxnId;
import java.time.Instant;

/** An open or aborted transaction. */
public record Transaction(
    TxnId id, boolean aborted, String user, String host, Instant started, Instant lastHeartbeat) {}
