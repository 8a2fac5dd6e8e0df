package acidcompactor.fake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.CompactionQueue.Claim;
import acidcompactor.metastore.Ending;
import acidcompactor.metastore.Leases;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Note;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.QueueEntry.State;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.RequestType;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.metastore.Transactions;
import acidcompactor.model.TxnId;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteId;
import acidcompactor.model.WriteIds;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the service relies on a metastore to do. It runs against the fake and the real one. */
public interface MetastoreContract {
  Metastore metastore();

  /** An empty, unpartitioned full-ACID table. */
  TableName newTable() throws Exception;

  /** Opens a transaction that has the table's next write id. */
  TxnId beginWrite(TableName table) throws Exception;

  void commitWrite(TxnId txn) throws Exception;

  /** Returns once the metastore has dropped an abort that it no longer needs. */
  void awaitForgotten(TxnId txn) throws Exception;

  private WriteIds writeIds(TableName table) throws IOException {
    return metastore().transactions().writeIds(table, metastore().transactions().snapshot());
  }

  private static Request request(TableName table) {
    return new Request(Target.of(table), RequestType.MAJOR, Optional.empty(), Map.of("k", "1:v"));
  }

  private Claim claim(TableName table) throws IOException {
    metastore().queue().submit(request(table), "test").orElseThrow();
    return metastore().queue().claim("worker", Optional.empty()).orElseThrow();
  }

  @Test
  default void writeIdsFollowTheirTransactionsEvenWhenNoneHasCommitted() throws Exception {
    TableName table = newTable();
    TxnId[] txns = {beginWrite(table), beginWrite(table), beginWrite(table), beginWrite(table)};
    metastore().transactions().abort(txns[0]);
    metastore().transactions().abort(txns[2]);
    assertThat(writeIds(table)).isEqualTo(WriteIds.parse("d.t:4:2:2,4:1,3"));
    assertThat(metastore().transactions().lockedTables()).containsEntry(txns[1], Set.of(table));

    Txns before = metastore().transactions().snapshot();
    commitWrite(txns[1]);

    assertThat(writeIds(table)).isEqualTo(WriteIds.parse("d.t:4:4:4:1,3"));
    assertThat(metastore().transactions().writeIds(table, before).isCommitted(2)).isFalse();
    assertThat(metastore().transactions().list())
        .anyMatch(txn -> txn.id().equals(txns[3]) && !txn.aborted() && txn.user().equals("ingest"));
  }

  @Test
  default void aRequestIsClaimedOnceAndNotQueuedTwice() throws Exception {
    TableName table = newTable();
    CompactionQueue queue = metastore().queue();

    Claim claim = claim(table);

    assertThat(claim.request()).isEqualTo(request(table));
    assertThat(queue.claim("other", Optional.empty())).isEmpty();
    assertThat(queue.submit(request(table), "test")).isEmpty();
    QueueEntry entry = queue.find(claim.id()).orElseThrow();
    assertThat(entry.worker()).contains("worker");
    assertThat(entry.claimedByUs()).isTrue();
    assertThat(entry.request().properties()).isIn(Map.of(), claim.request().properties());

    queue.end(claim, Ending.FAILED, "why");
    assertThat(queue.of(table))
        .singleElement()
        .matches(e -> e.state() == State.FAILED && e.message().equals(Optional.of("why")));
    assertThatThrownBy(() -> queue.markCompacted(claim, List.of()))
        .matches(e -> !((MetastoreException) e).isOutage());
  }

  @Test
  default void aCommitNamesTheLastTransactionThatMayReadTheOldFiles() throws Exception {
    TableName table = newTable();
    commitWrite(beginWrite(table));
    Claim claim = claim(table);
    Transactions transactions = metastore().transactions();
    TxnId txn = transactions.openCompaction("worker");
    metastore().queue().recordStart(claim, txn, new WriteId(1));
    TxnId later = transactions.openCompaction("reader");
    metastore().queue().markCompacted(claim, List.of());
    assertThat(metastore().queue().submit(request(table), "test")).isEmpty();
    // With suffixes, the output stays hidden until the commit.
    if (metastore().features().suffixes()) {
      assertThat(metastore().queue().find(claim.id()).orElseThrow().commit()).isEmpty();
      later = beginWrite(table);
    }

    transactions.commit(txn);

    QueueEntry entry = metastore().queue().find(claim.id()).orElseThrow();
    assertThat(entry.state()).isEqualTo(State.READY_FOR_CLEANING);
    assertThat(entry.highestWriteId()).isEqualTo(new WriteId(1));
    assertThat(entry.commit().orElseThrow().lastTxn()).isEqualTo(later);
    assertThatThrownBy(() -> transactions.abort(txn)).isInstanceOf(MetastoreException.class);
    metastore().queue().note(Claim.of(entry), Note.NOTHING_MERGED.with(Note.Cleaning.STUCK));
    assertThat(metastore().queue().find(claim.id()).orElseThrow().note())
        .isEqualTo(Note.NOTHING_MERGED.with(Note.Cleaning.STUCK));
  }

  @Test
  default void cleaningForgetsAbortsUpToItsBoundOnly() throws Exception {
    TableName table = newTable();
    commitWrite(beginWrite(table));
    TxnId[] writes = {beginWrite(table), beginWrite(table)};
    Transactions transactions = metastore().transactions();
    transactions.abort(writes[0]);
    transactions.abort(writes[1]);
    Claim claim = claim(table);
    TxnId compaction = transactions.openCompaction("worker");
    metastore().queue().recordStart(claim, compaction, new WriteId(3));
    metastore().queue().markCompacted(claim, List.of());
    transactions.abort(compaction);

    metastore().queue().forgetAborts(claim, new WriteId(2));
    metastore().queue().markCleaned(claim, Optional.empty());

    awaitForgotten(writes[0]);

    assertThat(transactions.snapshot().isAborted(writes[1])).isTrue();
    if (metastore().features().suffixes()) {
      assertThat(transactions.snapshot().isAborted(compaction)).isTrue();
    }
    assertThat(writeIds(table).isCommitted(2)).isTrue();
  }

  @Test
  default void oneWorkerHoldsAPartitionUntilItsTransactionEnds() throws Exception {
    Target target = Target.of(newTable());
    Transactions transactions = metastore().transactions();
    TxnId first = transactions.openCompaction("first");
    TxnId second = transactions.openCompaction("second");
    Transactions.Lock held = transactions.lockForCompaction(first, target, "first");
    Transactions.Lock awaited = transactions.lockForCompaction(second, target, "second");
    assertThat(List.of(held.acquired(), awaited.acquired())).containsExactly(true, false);
    assertThat(transactions.heartbeat(first, Optional.of(held))).isTrue();

    transactions.abort(first);

    assertThat(transactions.heartbeat(first, Optional.of(held))).isFalse();
    assertThatThrownBy(() -> transactions.commit(first)).isInstanceOf(MetastoreException.class);
    assertThat(transactions.check(awaited).acquired()).isTrue();
  }

  @Test
  default void aLeaseHasOneHolderAndOpensNoTransaction() throws Exception {
    Leases leases = metastore().leases();
    long id = leases.tryAcquire("contract", "first").orElseThrow();

    assertThat(leases.tryAcquire("contract", "second")).isEmpty();
    assertThat(leases.holders("contract"))
        .singleElement()
        .matches(h -> h.id() == id && h.agent().equals("first"));
    assertThat(leases.renew(id)).isTrue();
    assertThat(metastore().transactions().snapshot().open().isEmpty()).isTrue();

    leases.release(id);
    leases.release(id);
    assertThat(leases.renew(id)).isFalse();
    assertThat(leases.holders("contract")).isEmpty();
  }
}
