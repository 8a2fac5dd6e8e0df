package acidcompactor.plan;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.DataFile;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.Listing;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TableKind;
import acidcompactor.model.TxnId;
import acidcompactor.model.WriteIds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Hive's rules for which directories a snapshot reads ({@code AcidUtils.getAcidState}). */
public final class DirectorySelector {
  private static final Comparator<AcidDirectory> BASE_ORDER =
      Comparator.<AcidDirectory>comparingLong(d -> d.name().high())
          .thenComparing(AcidDirectory::compacted)
          .thenComparingLong(d -> txnOrZero(d.name()));

  // Twins end up side by side, the one from the latest compaction first.
  private static final Comparator<DirectoryName> DELTA_ORDER =
      Comparator.comparingLong(DirectoryName::low)
          .thenComparing(DirectoryName::high, Comparator.reverseOrder())
          .thenComparingInt(name -> name.statement().orElse(-1))
          .thenComparing(DirectoryName::kind)
          .thenComparing(DirectorySelector::txnOrZero, Comparator.reverseOrder())
          .thenComparing(DirectoryName::text);

  private final Snapshot snapshot;
  private final List<AcidDirectory> bases = new ArrayList<>();
  private final List<AcidDirectory> candidates = new ArrayList<>();
  private final List<AcidDirectory> current = new ArrayList<>();
  private final List<AcidDirectory> obsolete = new ArrayList<>();
  private final List<AcidDirectory> aborted = new ArrayList<>();
  private final List<AcidDirectory> pending = new ArrayList<>();

  private DirectorySelector(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  public static Selection select(Listing listing, Snapshot snapshot, TableKind kind) {
    return new DirectorySelector(snapshot).select(listing, kind);
  }

  private Selection select(Listing listing, TableKind kind) {
    listing.directories().forEach(directory -> listFor(directory).add(directory));
    Optional<AcidDirectory> base = bases.stream().max(BASE_ORDER);
    bases.stream().filter(other -> !base.orElseThrow().equals(other)).forEach(obsolete::add);
    chooseDeltas(base.map(best -> best.name().high()).orElse(0L));

    // To Hive, a base makes every loose file obsolete, even one that was put here afterwards.
    Predicate<DataFile> isOriginal =
        base.isEmpty()
            ? file -> kind == TableKind.FULL_ACID && file.hasPlainName()
            : file ->
                (kind == TableKind.FULL_ACID && file.isPlainlyOriginal())
                    || bases.stream().anyMatch(any -> any.replaced().contains(file.path()));
    List<DataFile> originals = listing.looseFiles().stream().filter(isOriginal).toList();
    return new Selection(
        snapshot,
        base,
        base.isEmpty() ? originals : List.of(),
        List.copyOf(current),
        List.copyOf(obsolete),
        base.isEmpty() ? List.of() : originals,
        List.copyOf(aborted),
        List.copyOf(pending),
        listing.looseFiles().stream().filter(isOriginal.negate()).toList());
  }

  private List<AcidDirectory> listFor(AcidDirectory directory) {
    DirectoryName name = directory.name();
    WriteIds writeIds = snapshot.writeIds();
    if (name.txn().isPresent() && !snapshot.txns().isCommitted(name.txn().get())) {
      return snapshot.txns().isAborted(name.txn().get()) ? aborted : pending;
    }
    if (!name.isBase()) {
      if (writeIds.aborted().containsAll(name.low(), name.high())) {
        return aborted;
      }
      return snapshot.canUse(name.low(), name.high()) ? candidates : pending;
    }
    if (directory.compacted()) {
      return name.high() <= writeIds.settledUpTo() ? bases : pending;
    }
    if (writeIds.aborted().contains(name.high())) {
      return aborted;
    }
    return writeIds.isCommitted(name.high()) ? bases : pending;
  }

  private void chooseDeltas(long baseWriteId) {
    candidates.sort(Comparator.comparing(AcidDirectory::name, DELTA_ORDER));
    long covered = baseWriteId;
    DirectoryName last = null;
    for (AcidDirectory delta : candidates) {
      DirectoryName name = delta.name();
      if (name.high() > covered) {
        if (!snapshot.canUse(covered + 1, name.high())) {
          pending.add(delta);
          continue;
        }
        covered = name.high();
      } else if (last == null || !belongsBeside(last, name)) {
        obsolete.add(delta);
        continue;
      }
      current.add(delta);
      last = name;
    }
  }

  private static boolean belongsBeside(DirectoryName last, DirectoryName next) {
    if (last.sameRange(next)) {
      // Hive reads both twins of one kind, and so doubles their rows. We read one.
      return last.kind() != next.kind();
    }
    return last.high() == next.high() && last.statement().isPresent();
  }

  private static long txnOrZero(DirectoryName name) {
    return name.txn().map(TxnId::value).orElse(0L);
  }
}
