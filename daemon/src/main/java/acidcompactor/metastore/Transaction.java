package acidcompactor.metastore;

import java.time.Instant;

/** An open or aborted transaction. */
public record Transaction(
    long id, boolean aborted, String user, String host, Instant started, Instant lastHeartbeat) {}
