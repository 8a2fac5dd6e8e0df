package acidcompactor.plan;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.DataFile;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TableKind;
import acidcompactor.model.TxnId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;

/** Compares the rows that footers count, where no receipt says what an output holds. */
record RowCounts(Observation seen) {

  /** How the outputs fall short of the live rows of what they hide, if they do. */
  Optional<String> shortfall(Replacement replacement, Snapshot snapshot) {
    Inputs inputs = replacement.inputs(snapshot, seen.kind());
    // A footer does not say how many of a batch's rows have aborted.
    List<AcidDirectory> certain =
        inputs.directories().stream()
            .filter(d -> d.firstAbortedWrite(seen.now().writeIds()).isEmpty())
            .toList();
    List<DataFile> inserts = new ArrayList<>(inputs.originals());
    inserts.addAll(files(certain, false));
    List<DataFile> kept = files(replacement.outputs(), false);
    if (!canCount(inserts) || !canCount(kept)) {
      return DataFile.totalLength(inserts) > 0 && DataFile.totalLength(kept) == 0
          ? Optional.of("has no data, though what it hides has")
          : Optional.empty();
    }
    boolean major = replacement.output().name().isBase();
    ToIntFunction<DataFile> bucket =
        keepsBuckets(replacement, inserts, inputs) ? RowCounts::bucket : file -> -1;
    Map<Integer, Long> dropped =
        rows(major ? files(inputs.deltas(), true) : deletesOfOwnRows(inputs), bucket);
    Map<Integer, Long> found = rows(kept, bucket);
    for (Map.Entry<Integer, Long> had : rows(inserts, bucket).entrySet()) {
      long needed = had.getValue() - dropped.getOrDefault(had.getKey(), 0L);
      long has = found.getOrDefault(had.getKey(), 0L);
      if (has < needed) {
        return Optional.of(
            "has %s%s, though what it hides has at least %d"
                .formatted(
                    Counts.of(has, "row"),
                    had.getKey() < 0 ? "" : " in bucket " + had.getKey(),
                    needed));
      }
    }
    return major ? Optional.empty() : lostDeletes(replacement, inputs);
  }

  /** Equal delete events are merged into one, so only a bucket with none at all is short. */
  private Optional<String> lostDeletes(Replacement minor, Inputs inputs) {
    Map<Integer, Long> found = rows(files(minor.outputs(), true), RowCounts::bucket);
    return rows(files(inputs.deltas(), true), RowCounts::bucket).entrySet().stream()
        .filter(had -> had.getValue() > 0 && found.getOrDefault(had.getKey(), 0L) == 0)
        .findFirst()
        .map(
            had -> "hides the deletes of bucket " + had.getKey() + ", and has none in their place");
  }

  /** Whether other directories have as many events as an output that is to go. */
  boolean holdAllOf(AcidDirectory output, List<DataFile> others) {
    if (canCount(output.files()) && canCount(others)) {
      return total(others) >= total(output.files());
    }
    return DataFile.totalLength(others) > 0 || output.bytes() == 0;
  }

  /** A minor compaction may drop a row that its own write has deleted. */
  private List<DataFile> deletesOfOwnRows(Inputs inputs) {
    List<DataFile> files = new ArrayList<>();
    for (AcidDirectory delta : inputs.deltas()) {
      for (DataFile file : delta.holdsDeletes() ? delta.files() : List.<DataFile>of()) {
        seen.evidence()
            .footer(file)
            .filter(footer -> footer.newestRow() >= delta.name().low())
            .ifPresent(footer -> files.add(file));
      }
    }
    return files;
  }

  /**
   * Hive compacts an insert-only table by a query, which numbers its files afresh. A rebalance that
   * has left the queue's history still shows by having exactly the rows that it should.
   */
  private boolean keepsBuckets(Replacement replacement, List<DataFile> inserts, Inputs inputs) {
    boolean exact =
        replacement.output().name().isBase()
            && total(replacement.output().files())
                == total(inserts) - total(files(inputs.deltas(), true));
    Set<TxnId> rebalances =
        seen.registration().map(Observation.Registration::rebalances).orElse(Set.of());
    return seen.kind() == TableKind.FULL_ACID
        && !exact
        && replacement.output().name().txn().filter(rebalances::contains).isEmpty();
  }

  static List<DataFile> files(List<AcidDirectory> directories, boolean deletes) {
    return directories.stream()
        .filter(d -> d.holdsDeletes() == deletes)
        .flatMap(d -> d.files().stream())
        .toList();
  }

  private static int bucket(DataFile file) {
    return file.bucket().orElse(0);
  }

  private boolean canCount(List<DataFile> files) {
    return files.stream()
        .flatMap(file -> seen.evidence().footer(file).stream())
        .allMatch(footer -> footer.rows().isPresent());
  }

  private Map<Integer, Long> rows(List<DataFile> files, ToIntFunction<DataFile> bucket) {
    Map<Integer, Long> rows = new TreeMap<>();
    files.forEach(file -> rows.merge(bucket.applyAsInt(file), rows(file), Long::sum));
    return rows;
  }

  private long total(List<DataFile> files) {
    return files.stream().mapToLong(this::rows).sum();
  }

  private long rows(DataFile file) {
    return seen.evidence().footer(file).map(footer -> footer.rows().orElse(0)).orElse(0L);
  }
}
