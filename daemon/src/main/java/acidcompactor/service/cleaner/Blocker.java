package acidcompactor.service.cleaner;

import acidcompactor.metastore.Transaction;
import acidcompactor.model.TxnId;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** An open transaction that something waits for. The metastore may not show its owner yet. */
public record Blocker(TxnId txn, Optional<Transaction> owner) {
  /** What ends the wait, at the cost of the transaction's work. */
  public String remedy() {
    return "acid-compactor sql \"ABORT TRANSACTIONS " + txn + "\"";
  }

  public String describe(Instant now) {
    return "Transaction "
        + txn
        + owner
            .map(
                found ->
                    " of %s on %s, open for %d s,"
                        .formatted(
                            found.user(),
                            found.host(),
                            Duration.between(found.started(), now).toSeconds()))
            .orElse("");
  }
}
