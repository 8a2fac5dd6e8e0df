package acidcompactor.plan;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.DataFile;
import acidcompactor.model.Receipt;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TxnId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tests what the names in a directory claim.
 *
 * <p>It holds this invariant: nothing counts as replaced or as aborted unless its rows are shown to
 * be elsewhere or to be unwanted. Names cannot show that. A file can go missing, and a metastore
 * that is restored from a backup issues again the ids that old directories carry.
 */
final class Proof {
  private static final String SEE_DOCS =
      "For the way out, see \"When files and metastore disagree\" in docs/operations.md.";
  private static final String FOREIGN_REMEDY =
      "The metastore may have been restored from a backup, or files copied in. Stop writing to the"
          + " table. "
          + SEE_DOCS;

  /** Hive's own limit, after which it takes a request from its worker. */
  private static final Duration LONGEST_COMPACTION = Duration.ofDays(1);

  private static final Duration LONGEST_RACING_WRITE = Duration.ofHours(1);

  private final Observation seen;
  private final Evidence evidence;
  private final RowCounts counts;

  Proof(Observation seen) {
    this.seen = seen;
    this.evidence = seen.evidence();
    this.counts = new RowCounts(seen);
  }

  /** The first thing that is wrong with the directory as a new reader finds it. */
  Optional<Disagreement> disagreement() {
    Selection selection = seen.selection();
    return halfPublished()
        .or(() -> seen.registration().flatMap(this::unissuedId))
        .or(() -> first(selection.aborted(), output -> ofAbortedOutput(output, selection)))
        .or(() -> ofReplacements(selection));
  }

  Optional<Disagreement> ofReplacements(Selection selection) {
    return ofEach(Replacement.in(selection), selection.snapshot());
  }

  private Optional<Disagreement> ofEach(List<Replacement> replacements, Snapshot snapshot) {
    return first(
        replacements,
        replacement ->
            of(replacement, snapshot)
                .or(() -> first(replacement.twins(), twin -> ofTwin(twin, replacement))));
  }

  private Optional<Disagreement> halfPublished() {
    return seen.listing().halfPublished().stream()
        .findFirst()
        .map(
            name ->
                new Disagreement(
                    "a dir compact has stopped between its two renames, and left " + name,
                    "Its rows may read wrong until you run dir compact on it again, which finishes"
                        + " that work."));
  }

  private Optional<Disagreement> unissuedId(Observation.Registration metastore) {
    for (AcidDirectory directory : seen.listing().directories()) {
      if (directory.name().high() > metastore.lastWrite().value()) {
        return foreign(
            "%s names write %d, and the last that the metastore has issued for the table is %s"
                .formatted(directory, directory.name().high(), metastore.lastWrite()));
      }
      Optional<TxnId> txn = directory.name().txn().filter(id -> id.isAfter(metastore.lastTxn()));
      if (txn.isPresent()) {
        return foreign(
            "%s names transaction %s, and the last that the metastore has issued is %s"
                .formatted(directory, txn.get(), metastore.lastTxn()));
      }
    }
    return Optional.empty();
  }

  /** A compaction that really aborted was never cleaned up after, so its inputs are still here. */
  private Optional<Disagreement> ofAbortedOutput(AcidDirectory output, Selection selection) {
    if (output.name().txn().isEmpty() || isSuperseded(output, selection)) {
      return Optional.empty();
    }
    List<AcidDirectory> sources =
        selection.current().directories().stream()
            .filter(d -> d.name().low() <= output.name().high())
            .toList();
    List<DataFile> others = new ArrayList<>(RowCounts.files(sources, output.holdsDeletes()));
    if (selection.base().isEmpty() && !output.holdsDeletes()) {
      others.addAll(seen.listing().looseFiles());
    }
    // Single writes in its range that came after it cannot have been among its inputs.
    sources.stream()
        .filter(d -> d.name().statement().isPresent())
        .flatMap(d -> d.files().stream())
        .filter(file -> isNewer(file, output))
        .forEach(others::remove);
    return counts.holdAllOf(output, others)
        ? Optional.empty()
        : foreign(
            "transaction %s has aborted, but %s has rows that no other directory has"
                .formatted(output.name().txn().get(), output));
  }

  /**
   * A worker that writes in place may wake, and go on writing, after its successor has finished.
   */
  private boolean isSuperseded(AcidDirectory output, Selection selection) {
    return selection
        .base()
        .filter(base -> base.name().covers(output.name()))
        .filter(
            base ->
                isMarked(output)
                    || output.files().stream().noneMatch(f -> f.modified() > base.modified()))
        .isPresent();
  }

  /** A worker removes its mark before it commits. */
  private boolean isMarked(AcidDirectory output) {
    return seen.listing().staging().stream()
        .anyMatch(name -> name.markedAt().isPresent() && name.txn().equals(output.name().txn()));
  }

  private Optional<Disagreement> of(Replacement replacement, Snapshot snapshot) {
    Optional<Receipt> receipt = evidence.receiptOf(replacement);
    if (receipt.isPresent()) {
      return missingPart(replacement, receipt.get())
          .or(() -> unlistedInput(replacement, receipt.get()));
    }
    if (replacement.hidesNothing()) {
      return Optional.empty();
    }
    return damagedPart(replacement)
        .or(() -> first(replacement.settledFiles(), file -> laterInput(file, replacement)))
        .or(() -> replacement.isOverwrite() ? Optional.empty() : lostRows(replacement, snapshot));
  }

  /** Unlike our worker, Hive's merges an input without asking whether that is whole. */
  private Optional<Disagreement> lostRows(Replacement replacement, Snapshot snapshot) {
    return counts
        .shortfall(replacement, snapshot)
        .map(what -> incomplete(replacement, replacement.output() + " " + what))
        .or(() -> ofEach(replacement.earlier(snapshot, seen.kind()), snapshot));
  }

  /** Neither of two compactions that overlapped has seen the other, but they merged the same. */
  private Optional<Disagreement> ofTwin(AcidDirectory twin, Replacement replacement) {
    AcidDirectory output = replacement.twinOf(twin).orElseThrow();
    boolean overlapped =
        seen.registration().isEmpty()
            || twin.modified() - output.modified() < LONGEST_COMPACTION.toMillis();
    return overlapped && counts.holdAllOf(twin, output.files())
        ? Optional.empty()
        : foreign(output + " and " + twin + " cover the same writes, but are not alike");
  }

  private Optional<Disagreement> missingPart(Replacement replacement, Receipt receipt) {
    Map<String, Long> lengths = new HashMap<>();
    replacement.outputs().stream()
        .flatMap(output -> output.files().stream())
        .forEach(file -> lengths.put(file.path(), file.length()));
    return first(receipt.files(), file -> differenceFrom(file, lengths.get(file.path())))
        .map(problem -> incomplete(replacement, problem));
  }

  private Optional<String> differenceFrom(Receipt.Written file, @Nullable Long length) {
    if (length == null) {
      return Optional.of(file.path() + " is missing, though its compaction wrote it");
    }
    if (length != file.length()) {
      return Optional.of(
          "%s has %d bytes, though its compaction wrote %d"
              .formatted(file.path(), length, file.length()));
    }
    return evidence.checksums().getOrDefault(file.path(), file.crc32c()) == file.crc32c()
        ? Optional.empty()
        : Optional.of(file.path() + " has other bytes than its compaction wrote");
  }

  private Optional<Disagreement> damagedPart(Replacement replacement) {
    List<DataFile> files =
        replacement.outputs().stream().flatMap(output -> output.files().stream()).toList();
    return first(
        files,
        file ->
            Optional.ofNullable(evidence.damage().get(file.path()))
                .map(
                    why -> incomplete(replacement, file.path() + " cannot be read (" + why + ")")));
  }

  private Optional<Disagreement> unlistedInput(Replacement replacement, Receipt receipt) {
    Map<String, Receipt.Seen> listed = new HashMap<>();
    Stream.concat(receipt.inputs().stream(), receipt.superseded().stream())
        .forEach(file -> listed.put(file.path(), file));
    Set<DataFile> settled = Set.copyOf(replacement.settledFiles());
    for (DataFile file : replacement.earlierFiles()) {
      Receipt.Seen then = listed.get(file.path());
      if (then == null || (settled.contains(file) && then.length() != file.length())) {
        return foreign(
            replacement.output() + " hides " + file.path() + ", but was not made from it");
      }
      // A copy of the whole directory changes every time, and then only their order says anything.
      if (then.modified() != file.modified()) {
        Optional<Disagreement> doubt =
            ofAnotherTable(replacement, receipt)
                .or(() -> laterInput(file, replacement).filter(late -> settled.contains(file)));
        if (doubt.isPresent()) {
          return doubt;
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Disagreement> ofAnotherTable(Replacement replacement, Receipt receipt) {
    return receipt
        .origin()
        .filter(
            origin ->
                seen.registration().filter(r -> !r.table().isSameAs(origin.table())).isPresent())
        .flatMap(
            origin ->
                foreign(
                    "%s hides files here, but was made for another table (%s)"
                        .formatted(replacement.output(), origin.target())));
  }

  private Optional<Disagreement> laterInput(DataFile file, Replacement replacement) {
    return replacement.outputs().stream().allMatch(output -> isNewer(file, output))
            && !mayHaveRaced(file, replacement)
        ? foreign(replacement.output() + " hides " + file.path() + ", which was written after it")
        : Optional.empty();
  }

  /** An insert that took its id before an overwrite may write after it, and is hidden by right. */
  private static boolean mayHaveRaced(DataFile file, Replacement replacement) {
    AcidDirectory base = replacement.output();
    return replacement.isOverwrite()
        && file.modified() - base.modified() < LONGEST_RACING_WRITE.toMillis()
        && replacement.hidden().stream()
            .anyMatch(d -> d.name().high() < base.name().high() && d.files().contains(file));
  }

  /** Without a metastore no id is issued twice, and the directory is most often a copy. */
  private boolean isNewer(DataFile file, AcidDirectory output) {
    return seen.registration().isPresent()
        && output.modified() > 0
        && file.modified() > output.modified();
  }

  private static Disagreement incomplete(Replacement replacement, String problem) {
    return new Disagreement(
        problem,
        (replacement.hidesNothing()
                ? "Restore what is missing from a backup or the trash. "
                : "The older files have been kept. ")
            + SEE_DOCS);
  }

  private static Optional<Disagreement> foreign(String problem) {
    return Optional.of(new Disagreement(problem, FOREIGN_REMEDY));
  }

  private static <T, R> Optional<R> first(List<T> items, Function<T, Optional<R>> test) {
    return items.stream().flatMap(item -> test.apply(item).stream()).findFirst();
  }
}
