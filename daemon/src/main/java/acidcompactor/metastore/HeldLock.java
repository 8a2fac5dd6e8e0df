package acidcompactor.metastore;

import acidcompactor.model.TxnId;
import java.time.Instant;
import java.util.Optional;
import java.util.OptionalLong;

/** A lock that someone holds or awaits, as {@code SHOW LOCKS} lists it. */
public record HeldLock(
    long id,
    String database,
    Optional<String> table,
    Optional<String> partition,
    String state,
    String type,
    OptionalLong blockedBy,
    Optional<TxnId> txn,
    Optional<Instant> lastHeartbeat,
    Optional<Instant> acquired,
    String user,
    String host,
    Optional<String> agent) {
  public boolean isOn(TableName name) {
    return database.equals(name.database()) && table.equals(Optional.of(name.table()));
  }

  public boolean isOurs() {
    return agent.filter(name -> name.startsWith(Identity.PREFIX + "@")).isPresent();
  }
}
