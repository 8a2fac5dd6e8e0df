package acidcompactor.plan;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.CompactionType;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.IdSet;
import acidcompactor.model.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Turns a request for a minor or major compaction into the work that is safe and worth doing. */
public final class Planner {
  private final Selection selection;
  private final Snapshot snapshot;
  private final boolean singleRename;
  private final List<String> reasons = new ArrayList<>();

  private Planner(Selection selection, Snapshot snapshot, boolean singleRename) {
    this.selection = selection;
    this.snapshot = snapshot;
    this.singleRename = singleRename;
  }

  /**
   * Plans one request.
   *
   * @param singleRename whether some readers ignore {@code _v}, so that two outputs cannot be made
   *     visible together
   */
  public static Plan plan(
      CompactionType requested, Selection selection, Snapshot snapshot, boolean singleRename) {
    return new Planner(selection, snapshot, singleRename).plan(requested);
  }

  /** Plans a request that was made only because of aborts, with no rewrite if none is needed. */
  public static Plan planForAborts(
      CompactionType requested, Selection selection, Snapshot snapshot, boolean singleRename) {
    Planner planner = new Planner(selection, snapshot, singleRename);
    return planner.hidesAbortedRows()
        ? planner.plan(requested)
        : planner.nothingToMerge("No aborted row shares a directory with a committed one.");
  }

  private Plan plan(CompactionType requested) {
    Optional<AcidDirectory> unseen = unseenCompaction();
    if (unseen.isPresent()) {
      reasons.add(
          unseen.get()
              + " covers the same writes, and this snapshot cannot see it."
              + " Try again once its compaction has ended.");
      return new Plan(Plan.Action.NOTHING, Inputs.NONE, reasons);
    }
    return requested == CompactionType.MAJOR ? major() : minor();
  }

  /** Some of what such a directory replaced may be gone, so what is left is not the whole. */
  private Optional<AcidDirectory> unseenCompaction() {
    long high = selection.current().highWriteId();
    return selection.pending().stream()
        .filter(d -> d.name().isBase() ? d.compacted() : d.name().low() <= high)
        .findFirst();
  }

  private Plan major() {
    Inputs inputs = selection.current();
    if (inputs.originals().isEmpty() && inputs.directories().size() < 2 && !hidesAbortedRows()) {
      return nothingToMerge(
          inputs.directories().isEmpty()
              ? "There is no committed data to merge."
              : "All committed data is in " + inputs.directories().get(0) + " already.");
    }
    List<String> parts = new ArrayList<>();
    inputs.base().ifPresent(base -> parts.add(base.toString()));
    if (!inputs.originals().isEmpty()) {
      parts.add(Counts.of(inputs.originals().size(), "pre-ACID file"));
    }
    if (!inputs.deltas().isEmpty()) {
      parts.add(Counts.of(inputs.deltas().size(), "delta"));
    }
    reasons.add("Merging " + String.join(" and ", parts) + " into a base.");
    return new Plan(Plan.Action.MAJOR, inputs, reasons);
  }

  private Plan minor() {
    Inputs inputs = new Inputs(Optional.empty(), List.of(), selection.deltas());
    if (!isWorthMinor(selection)) {
      if (hidesAbortedRows()) {
        return majorInstead("a delta holds aborted rows, and only a base can replace it");
      }
      return nothingToMerge(
          "There is at most one delta of each kind, which a minor compaction cannot improve.");
    }
    long deletes = inputs.deltas().stream().filter(AcidDirectory::holdsDeletes).count();
    if (singleRename && deletes > 0 && deletes < inputs.deltas().size()) {
      return majorInstead("a delta and a delete delta cannot be published by a single rename");
    }
    Optional<AcidDirectory> orphan =
        selection.aborted().stream().filter(d -> d.name().isBase() && d.compacted()).findFirst();
    if (singleRename && orphan.isPresent()) {
      return majorInstead("some readers use " + orphan.get() + " until a base replaces it");
    }
    DirectoryName output =
        DirectoryName.ofOutput(
            DirectoryName.Kind.DELTA,
            inputs.lowWriteId(),
            inputs.highWriteId(),
            OptionalLong.empty());
    Optional<AcidDirectory> twin =
        Stream.of(selection.deltas(), selection.aborted(), selection.obsolete())
            .flatMap(List::stream)
            .filter(directory -> directory.name().sameRange(output))
            .findFirst();
    if (twin.isPresent()) {
      return majorInstead("some readers would read both the new delta and " + twin.get());
    }
    reasons.add("Merging " + Counts.of(inputs.deltas().size(), "delta") + ".");
    return new Plan(Plan.Action.MINOR, inputs, reasons);
  }

  public static boolean isWorthMinor(Selection selection) {
    long deletes = selection.deltas().stream().filter(AcidDirectory::holdsDeletes).count();
    return deletes > 1 || selection.deltas().size() - deletes > 1;
  }

  private Plan majorInstead(String why) {
    reasons.add("Major instead of minor: " + why + ".");
    return major();
  }

  /** A streaming batch keeps aborted rows beside committed ones until it is rewritten. */
  private boolean hidesAbortedRows() {
    IdSet aborted = snapshot.writeIds().aborted();
    return selection.deltas().stream()
        .anyMatch(
            d -> !d.compacted() && aborted.lowestIn(d.name().low(), d.name().high()).isPresent());
  }

  private Plan nothingToMerge(String why) {
    reasons.add(why);
    if (!selection.pending().isEmpty()) {
      reasons.add(
          "An open write holds back "
              + selection.pending().get(0)
              + (selection.pending().size() > 1 ? " and what follows it." : "."));
    }
    if (selection.hasGarbage() || !snapshot.writeIds().aborted().isEmpty()) {
      reasons.add("What is obsolete or aborted can be cleaned.");
      return new Plan(Plan.Action.CLEAN_ONLY, Inputs.NONE, reasons);
    }
    return new Plan(Plan.Action.NOTHING, Inputs.NONE, reasons);
  }
}
