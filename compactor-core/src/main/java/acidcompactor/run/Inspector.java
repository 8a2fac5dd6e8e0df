package acidcompactor.run;

import acidcompactor.insertonly.FileMerger;
import acidcompactor.model.AcidDirectory;
import acidcompactor.model.CompactionException;
import acidcompactor.model.DataFile;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.Listing;
import acidcompactor.model.Progress;
import acidcompactor.model.Receipt;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TableKind;
import acidcompactor.orc.OrcInput;
import acidcompactor.orc.OrcProperties;
import acidcompactor.orc.acid.Survey;
import acidcompactor.plan.DirectorySelector;
import acidcompactor.plan.Disagreement;
import acidcompactor.plan.Evidence;
import acidcompactor.plan.Inputs;
import acidcompactor.plan.Replacement;
import acidcompactor.plan.Selection;
import acidcompactor.storage.Location;
import acidcompactor.storage.Receipts;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/** Reads the receipts, checksums and footers that {@link CleanupPlanner} needs as proof. */
public final class Inspector {
  private static final int BUFFER_SIZE = 256 * 1024;

  private final Location partition;
  private final TableKind kind;
  private final Map<String, String> properties;
  private final Progress progress;
  private final Map<DirectoryName, Receipt> receipts = new HashMap<>();
  private final Map<String, Long> checksums = new HashMap<>();
  private final Map<String, Evidence.Footer> footers = new HashMap<>();
  private final Map<String, String> damage = new HashMap<>();

  /** The properties are the table's, which say how many lines of a text file are no rows. */
  public Inspector(
      Location partition, TableKind kind, Map<String, String> properties, Progress progress) {
    this.partition = partition;
    this.kind = kind;
    this.properties = properties;
    this.progress = progress;
  }

  public static void requireNone(Optional<Disagreement> found, Location partition)
      throws CompactionException {
    if (found.isPresent()) {
      throw CompactionException.refused(found.get().describe(partition));
    }
  }

  /**
   * Gathers the evidence for a listing as a new reader sees it, and for one more view of it.
   *
   * @param relied the directories for whose sake something may be deleted. Only their files are
   *     read from end to end, and only while they hide something.
   */
  public Evidence gather(
      Listing listing, Snapshot now, Optional<Selection> view, Collection<AcidDirectory> relied)
      throws IOException {
    Selection current = DirectorySelector.select(listing, now, kind);
    for (Selection selection : Stream.concat(Stream.of(current), view.stream()).toList()) {
      for (Replacement replacement : Replacement.in(selection)) {
        inspect(replacement, selection.snapshot(), relied.contains(replacement.output()));
      }
    }
    List<AcidDirectory> failedOutputs =
        current.aborted().stream().filter(d -> d.name().txn().isPresent()).toList();
    if (!failedOutputs.isEmpty()) {
      readFooters(failedOutputs);
      readFooters(current.current().directories());
      readLooseFooters(current.base().isEmpty() ? listing.looseFiles() : List.of());
    }
    return new Evidence(receipts, checksums, footers, damage);
  }

  private void inspect(Replacement replacement, Snapshot snapshot, boolean thoroughly)
      throws IOException {
    boolean receipted = false;
    for (AcidDirectory output : replacement.outputs()) {
      if (output.hasReceipt() && !receipts.containsKey(output.name())) {
        Receipts.read(partition, output.name()).ifPresent(r -> receipts.put(output.name(), r));
      }
      receipted |= receipts.containsKey(output.name());
    }
    if (replacement.hidesNothing()) {
      return;
    }
    if (!replacement.twins().isEmpty()) {
      readFooters(replacement.twins());
      readFooters(replacement.outputs());
    }
    if (receipted) {
      for (AcidDirectory output : thoroughly ? replacement.outputs() : List.<AcidDirectory>of()) {
        readChecksums(output);
      }
      return;
    }
    readFooters(replacement.outputs());
    if (!replacement.isOverwrite()) {
      Inputs inputs = replacement.inputs(snapshot, kind);
      // A cleaner at work removes deletes last. Read first, they are never missed beside their
      // rows.
      readFooters(inputs.directories().stream().filter(AcidDirectory::holdsDeletes).toList());
      readFooters(inputs.directories());
      readLooseFooters(inputs.originals());
      for (Replacement earlier : replacement.earlier(snapshot, kind)) {
        inspect(earlier, snapshot, thoroughly);
      }
    }
  }

  private void readChecksums(AcidDirectory output) throws IOException {
    byte[] buffer = new byte[BUFFER_SIZE];
    for (DataFile file : output.files()) {
      if (!checksums.containsKey(file.path())) {
        CRC32C checksum = new CRC32C();
        try (InputStream in = partition.fs().open(partition.resolve(file.path()))) {
          for (int count; (count = in.read(buffer)) >= 0; progress.advance(0)) {
            checksum.update(buffer, 0, count);
          }
        } catch (IOException e) {
          throw CompactionException.unreadable(partition.display(file.path()), e);
        }
        checksums.put(file.path(), checksum.getValue());
      }
    }
  }

  private void readFooters(List<AcidDirectory> directories) throws IOException {
    for (AcidDirectory directory : directories) {
      for (DataFile file : directory.files()) {
        if (file.length() == 0 && Location.mayHaveBeenEmptied(directory, kind)) {
          damage.put(file.path(), "it has lost its content");
        }
        readFooter(file, directory.holdsDeletes());
      }
    }
  }

  private void readLooseFooters(List<DataFile> files) throws IOException {
    for (DataFile file : files) {
      readFooter(file, false);
    }
  }

  private void readFooter(DataFile file, boolean deletes) throws IOException {
    if (footers.containsKey(file.path()) || damage.containsKey(file.path())) {
      return;
    }
    progress.advance(0);
    try {
      footers.put(file.path(), footer(file, deletes));
    } catch (IOException e) {
      if (e instanceof CompactionException known
          && known.code() == CompactionException.Code.REFUSED) {
        footers.put(file.path(), new Evidence.Footer(OptionalLong.empty(), Long.MAX_VALUE));
      } else if (partition.fs().exists(partition.resolve(file.path()))) {
        damage.put(
            file.path(), CompactionException.describe(e.getCause() == null ? e : e.getCause()));
      }
    }
  }

  private Evidence.Footer footer(DataFile file, boolean deletes) throws IOException {
    long length = partition.readableLength(file);
    if (length == 0) {
      return new Evidence.Footer(OptionalLong.of(0), 0);
    }
    if (kind == TableKind.INSERT_ONLY) {
      return new Evidence.Footer(FileMerger.countRows(partition, file, properties), 0);
    }
    try (OrcInput input =
        OrcInput.open(partition, file.path(), length, new OrcProperties(Map.of()), true)) {
      return new Evidence.Footer(
          OptionalLong.of(input.rows()), deletes ? Survey.newestRow(input) : 0);
    }
  }
}
