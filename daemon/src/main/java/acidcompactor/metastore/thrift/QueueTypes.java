package acidcompactor.metastore.thrift;

import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.Identity;
import acidcompactor.metastore.PropertiesText;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.CompactionInfoStruct;
import org.apache.hadoop.hive.metastore.api.CompactionType;
import org.apache.hadoop.hive.metastore.api.ShowCompactResponseElement;
import org.jspecify.annotations.Nullable;

/** Translates the queue's Thrift types. */
final class QueueTypes {
  static final CompactionType ABORT_CLEANUP = CompactionType.ABORT_TXN_CLEANUP;

  private QueueTypes() {}

  static CompactionType type(Optional<acidcompactor.model.CompactionType> type) {
    return type.map(known -> CompactionType.valueOf(known.name())).orElse(CompactionType.REBALANCE);
  }

  static String letter(QueueEntry.State state) {
    return switch (state) {
      case INITIATED -> "i";
      case WORKING -> "w";
      case READY_FOR_CLEANING -> "r";
      case SUCCEEDED -> "s";
      case FAILED -> "f";
      case REFUSED -> "c";
      case DID_NOT_INITIATE -> "a";
      case ABORTED -> "x";
    };
  }

  static CompactionQueue.Claim claim(CompactionInfoStruct info, String worker) {
    return new CompactionQueue.Claim(
        info.getId(),
        new Request(
            target(info.getDbname(), info.getTablename(), info.getPartitionname()),
            type(info.getType()),
            text(info.getPoolname()),
            PropertiesText.decode(info.getProperties())),
        Optional.of(worker));
  }

  /** Nothing for the notes that Hive's own cleaner keeps in the queue about its retries. */
  static Optional<QueueEntry> entry(ShowCompactResponseElement row) {
    if (row.getType() == ABORT_CLEANUP) {
      return Optional.empty();
    }
    return Stream.of(QueueEntry.State.values())
        .filter(
            state ->
                state.toString().equals(row.getState().replace("attempted", "did not initiate")))
        .findFirst()
        .map(
            state ->
                new QueueEntry(
                    row.getId(),
                    new Request(
                        target(row.getDbname(), row.getTablename(), row.getPartitionname()),
                        type(row.getType()),
                        text(row.getPoolName()).filter(pool -> !pool.equals("default")),
                        Map.of()),
                    state,
                    text(row.getWorkerid()),
                    // The worker's id is cleared when the entry is marked, but its version stays.
                    text(row.getWorkerVersion()).orElse("").startsWith(Identity.PREFIX),
                    text(row.getInitiatorId()),
                    new QueueEntry.Times(
                        time(row.getEnqueueTime()), time(row.getStart()), time(row.getEndTime())),
                    id(row.getTxnId()),
                    // Despite its name, this field holds the highest write id.
                    row.getHightestTxnId(),
                    time(row.getCommitTime())
                        .map(time -> new QueueEntry.Commit(time, row.getNextTxnId())),
                    text(row.getErrorMessage()),
                    text(row.getHadoopJobId()).filter(note -> !note.equals("None"))));
  }

  private static Optional<acidcompactor.model.CompactionType> type(CompactionType type) {
    return Stream.of(acidcompactor.model.CompactionType.values())
        .filter(known -> known.name().equals(type.name()))
        .findFirst();
  }

  private static Target target(String database, String table, @Nullable String partition) {
    return new Target(new TableName(database, table), text(partition));
  }

  static OptionalLong id(long number) {
    return number > 0 ? OptionalLong.of(number) : OptionalLong.empty();
  }

  static Optional<String> text(@Nullable String value) {
    return Optional.ofNullable(value).filter(text -> !text.isEmpty());
  }

  static Optional<Instant> time(long millis) {
    return millis > 0 ? Optional.of(Instant.ofEpochMilli(millis)) : Optional.empty();
  }
}
