package acidcompactor.plan;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.DataFile;
import acidcompactor.model.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A listing sorted out under one snapshot.
 *
 * @param deltas the current deltas of both kinds, in reading order
 * @param originals files from before the table became transactional, if no base replaces them yet
 * @param pending directories that this snapshot cannot see yet
 * @param unrecognised files that Hive would not have written here; they are never deleted
 */
public record Selection(
    Snapshot snapshot,
    Optional<AcidDirectory> base,
    List<DataFile> originals,
    List<AcidDirectory> deltas,
    List<AcidDirectory> obsolete,
    List<DataFile> obsoleteOriginals,
    List<AcidDirectory> aborted,
    List<AcidDirectory> pending,
    List<DataFile> unrecognised) {

  /** What a reader reads. */
  public Inputs current() {
    return new Inputs(base, originals, deltas);
  }

  /** For readers that take any loose file for data, until there is a base. */
  public Selection withLooseFilesAsOriginals() {
    return base.isPresent()
        ? this
        : new Selection(
            snapshot, base, unrecognised, deltas, obsolete, List.of(), aborted, pending, List.of());
  }

  /** A streaming batch keeps aborted rows beside committed ones until it is rewritten. */
  public boolean hidesAbortedRows() {
    return deltas.stream().anyMatch(d -> d.firstAbortedWrite(snapshot.writeIds()).isPresent());
  }

  public boolean hasGarbage() {
    return !obsolete.isEmpty() || !obsoleteOriginals.isEmpty() || !aborted.isEmpty();
  }

  /** Whether only a later snapshot could read the table, because its older files are gone. */
  public boolean lacksHistory() {
    return base.isEmpty()
        && pending.stream()
            .filter(directory -> directory.name().isBase())
            .min(Comparator.comparingLong(directory -> directory.name().high()))
            .filter(oldest -> oldest.compacted() && originals.isEmpty() && deltas.isEmpty())
            .isPresent();
  }
}
