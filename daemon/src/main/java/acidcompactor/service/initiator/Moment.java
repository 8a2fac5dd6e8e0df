package acidcompactor.service.initiator;

import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Transaction;
import acidcompactor.model.TxnId;
import acidcompactor.model.Txns;
import acidcompactor.service.Suspension;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What holds for every table during one pass.
 *
 * @param now by the metastore's clock
 * @param overdueAborts the aborted transactions that are older than the time threshold
 */
public record Moment(
    Instant now, boolean inMajorWindow, Set<TxnId> overdueAborts, Suspension.Rules suspension) {

  public static Moment take(
      Metastore metastore, InitiatorSettings settings, Instant timeOfDay, Txns txns)
      throws MetastoreException {
    Instant now = metastore.now();
    Duration age = settings.abortedAge();
    List<Transaction> all =
        age.isNegative() || txns.aborted().isEmpty() ? List.of() : metastore.transactions().list();
    return new Moment(
        now,
        settings.isInMajorWindow().test(timeOfDay),
        all.stream()
            .filter(
                txn -> txn.aborted() && (age.isZero() || txn.started().isBefore(now.minus(age))))
            .map(Transaction::id)
            .collect(Collectors.toSet()),
        settings.suspension());
  }
}
