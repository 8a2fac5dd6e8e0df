package acidcompactor.fake;

import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.Ending;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Note;
import acidcompactor.metastore.Origin;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.QueueEntry.State;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.TableName;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.TxnId;
import acidcompactor.model.WriteId;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** HMS's compaction queue in memory. Like HMS, it checks neither state nor owner. */
final class FakeQueue implements CompactionQueue {
  private final Clock clock;
  private final FakeTransactions transactions;
  private final List<Row> rows = new ArrayList<>();

  private final class Row {
    final long id = rows.size() + 1L;
    final Instant enqueued = clock.instant();
    final Request request;
    State state = State.INITIATED;
    String worker;
    Instant started;
    Instant ended;
    TxnId txn;
    WriteId highestWriteId = new WriteId(0);
    QueueEntry.Commit commit;
    String message;
    String note;
    String initiator;

    Row(Request request) {
      this.request = request;
    }

    QueueEntry entry() {
      return new QueueEntry(
          id,
          new Request(request.target(), request.type(), request.pool(), Map.of()),
          state,
          Optional.ofNullable(worker),
          started != null,
          Optional.ofNullable(initiator),
          Origin.of(Optional.ofNullable(initiator)),
          new QueueEntry.Times(
              Optional.of(enqueued), Optional.ofNullable(started), Optional.ofNullable(ended)),
          Optional.ofNullable(txn),
          highestWriteId,
          Optional.ofNullable(commit),
          Ending.of(state, Optional.ofNullable(message)),
          Optional.ofNullable(message),
          Note.parse(Optional.ofNullable(note)));
    }
  }

  FakeQueue(Clock clock, FakeTransactions transactions) {
    this.clock = clock;
    this.transactions = transactions;
    transactions.onCommit(
        txn ->
            rows.stream()
                .filter(row -> txn.equals(row.txn) && row.ended == null)
                .forEach(
                    row ->
                        row.commit =
                            new QueueEntry.Commit(
                                clock.instant(), transactions.snapshot().last())));
  }

  void clear() {
    rows.clear();
  }

  void requeue(long id) {
    rows.get((int) id - 1).state = State.INITIATED;
  }

  private Row live(Claim claim) throws MetastoreException {
    Row row = rows.get((int) claim.id() - 1);
    if (row.ended != null) {
      throw FakeMetastore.refusal("entry " + claim.id() + " has ended");
    }
    return row;
  }

  private void close(Row row, State state, String message) {
    row.state = state;
    row.message = message;
    row.ended = clock.instant();
  }

  @Override
  public OptionalLong submit(Request request, String initiator) {
    long high =
        transactions.writeIds(request.target().table(), transactions.snapshot()).settledUpTo();
    if (rows.stream()
        .filter(row -> row.request.target().equals(request.target()))
        .anyMatch(
            row ->
                row.state.isPending()
                    || (row.state == State.READY_FOR_CLEANING
                        && row.highestWriteId.value() == high))) {
      return OptionalLong.empty();
    }
    rows.add(new Row(request));
    rows.get(rows.size() - 1).initiator = initiator;
    return OptionalLong.of(rows.size());
  }

  @Override
  public List<QueueEntry> all() {
    return rows.stream().map(Row::entry).toList();
  }

  @Override
  public List<QueueEntry> inState(State state) {
    return all().stream().filter(entry -> entry.state() == state).toList();
  }

  @Override
  public List<QueueEntry> of(TableName table) {
    return all().stream().filter(entry -> entry.target().table().equals(table)).toList();
  }

  @Override
  public Optional<QueueEntry> find(long id) {
    return all().stream().filter(entry -> entry.id() == id).findFirst();
  }

  @Override
  public boolean withdraw(long id) {
    Row row = rows.get((int) id - 1);
    boolean waiting = row.state == State.INITIATED;
    if (waiting) {
      close(row, State.ABORTED, null);
    }
    return waiting;
  }

  @Override
  public void note(Claim claim, Note note) {
    rows.get((int) claim.id() - 1).note = note.text();
  }

  @Override
  public Optional<Claim> claim(String worker, Optional<String> pool) {
    Optional<Row> next =
        rows.stream()
            .filter(row -> row.state == State.INITIATED && row.request.pool().equals(pool))
            .findFirst();
    next.ifPresent(
        row -> {
          row.state = State.WORKING;
          row.worker = worker;
          row.started = clock.instant();
        });
    return next.map(row -> new Claim(row.id, row.request, Optional.of(worker)));
  }

  @Override
  public void recordStart(Claim claim, TxnId txn, WriteId highestWriteId)
      throws MetastoreException {
    live(claim).txn = txn;
    live(claim).highestWriteId = highestWriteId;
    transactions.record(txn, claim.target(), highestWriteId.value());
  }

  @Override
  public void markCompacted(Claim claim, List<DirectoryName> outputs) throws MetastoreException {
    live(claim).state = State.READY_FOR_CLEANING;
    live(claim).worker = null;
  }

  @Override
  public void end(Claim claim, Ending ending, String why) throws MetastoreException {
    close(live(claim), ending.state(), ending.message(why));
  }

  @Override
  public void markCleaned(Claim claim, Optional<WriteId> forgetUpTo) {
    Row row = rows.get((int) claim.id() - 1);
    if (row.ended == null) {
      close(row, State.SUCCEEDED, null);
    }
    forgetUpTo.ifPresent(upTo -> forgetAborts(claim, upTo));
  }

  @Override
  public void forgetAborts(Claim claim, WriteId upTo) {
    if (upTo.value() > 0) {
      transactions.forgetAborts(claim.target(), upTo.value());
    }
  }
}
