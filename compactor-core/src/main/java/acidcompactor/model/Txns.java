package acidcompactor.model;

import java.util.List;
import java.util.function.Predicate;

/** Which of a metastore's transactions a snapshot counts as committed. */
public record Txns(long highWatermark, IdSet open, IdSet aborted) {
  public static final Txns ALL_COMMITTED = new Txns(Long.MAX_VALUE, IdSet.EMPTY, IdSet.EMPTY);

  /** Parses Hive's {@code highWatermark:minOpen:open:aborted}; trailing fields may be absent. */
  public static Txns parse(String text) {
    return IdList.parse(text).asTxns();
  }

  /** The last one that had been issued. */
  public TxnId last() {
    return new TxnId(highWatermark);
  }

  /** Oldest first. */
  public List<TxnId> openIds() {
    return open.stream().mapToObj(TxnId::new).toList();
  }

  public boolean isCommitted(TxnId id) {
    return !isOpen(id) && !isAborted(id);
  }

  public boolean isAborted(TxnId id) {
    return aborted.contains(id.value());
  }

  /** An id above the watermark was issued after this snapshot, so it counts as open. */
  public boolean isOpen(TxnId id) {
    return id.isAfter(last()) || open.contains(id.value());
  }

  /** These ids as they would be if nothing after {@code last} had been issued. */
  public Txns upTo(TxnId last) {
    long highest = last.value();
    return new Txns(Math.min(highest, highWatermark), open.upTo(highest), aborted.upTo(highest));
  }

  /** These ids as they would be if only the open ones that pass a test were still open. */
  public Txns withOpenOnly(Predicate<TxnId> keep) {
    return new Txns(highWatermark, open.filter(id -> keep.test(new TxnId(id))), aborted);
  }

  /** These ids as they would be if the aborted ones that fail a test had committed. */
  public Txns withAbortedOnly(Predicate<TxnId> keep) {
    return new Txns(highWatermark, open, aborted.filter(id -> keep.test(new TxnId(id))));
  }
}
