package acidcompactor.run;

import acidcompactor.insertonly.FileLayout;
import acidcompactor.insertonly.FormatSniffer;
import acidcompactor.model.CompactionException;
import acidcompactor.model.DataFile;
import acidcompactor.model.FileFormat;
import acidcompactor.model.Listing;
import acidcompactor.model.Snapshot;
import acidcompactor.model.SortColumn;
import acidcompactor.model.TableKind;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteIds;
import acidcompactor.orc.InferredFormat;
import acidcompactor.orc.OrcInput;
import acidcompactor.orc.OrcProperties;
import acidcompactor.plan.DirectorySelector;
import acidcompactor.plan.Inputs;
import acidcompactor.storage.Lister;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.orc.TypeDescription;

/**
 * Works out from its files what a metastore would say about a directory.
 *
 * @param kind if the operator has named it
 * @param properties those that the operator has set; the files suggest the rest
 */
public record FormatGuess(
    Optional<TableKind> kind,
    Optional<TypeDescription> columns,
    List<SortColumn> sortedBy,
    Map<String, String> properties) {

  public TableFormat of(Location directory, WriteIds writeIds, Txns txns) throws IOException {
    Listing listing = Lister.list(directory);
    Inputs current =
        DirectorySelector.select(listing, Snapshot.ofReader(writeIds, txns), TableKind.INSERT_ONLY)
            .withLooseFilesAsOriginals()
            .current();
    // A streaming file that is still open has no footer yet.
    List<DataFile> files =
        current.files().stream().filter(file -> file.length() > 0 && !file.unclosed()).toList();
    Set<DataFile> originals = Set.copyOf(current.originals());
    List<DataFile> managed = files.stream().filter(file -> !originals.contains(file)).toList();
    boolean eventNames =
        listing.directories().stream()
            .anyMatch(
                d ->
                    d.holdsDeletes()
                        || d.files().stream().anyMatch(f -> f.name().startsWith("bucket_")));
    if (kind.equals(Optional.of(TableKind.FULL_ACID)) || (kind.isEmpty() && eventNames)) {
      return new TableFormat.FullAcid(columns, withInferred(directory, current));
    }
    List<DataFile> telling = managed.isEmpty() ? files : managed;
    FileFormat format = telling.isEmpty() ? FileFormat.ORC : commonFormat(directory, telling);
    if (kind.isEmpty()
        && listing.directories().isEmpty()
        && (format != FileFormat.ORC || !files.stream().allMatch(DataFile::isPlainlyOriginal))) {
      throw CompactionException.refused(
          directory
              + " has no base or delta, so it may not be a transactional table."
              + " If it is one, give --kind full or --kind insert-only.");
    }
    if (format == FileFormat.ORC && kind.isEmpty() && !looksInsertOnly(directory, managed)) {
      return new TableFormat.FullAcid(columns, withInferred(directory, current));
    }
    return new TableFormat.InsertOnly(
        new FileLayout(
            format,
            FileLayout.Bucketing.UNKNOWN,
            sortedBy,
            columns,
            format == FileFormat.ORC ? withInferred(directory, current) : properties));
  }

  /** Only LOAD DATA puts plain files into a full-ACID table's deltas. */
  private boolean looksInsertOnly(Location directory, List<DataFile> managed) throws IOException {
    for (DataFile file : managed) {
      try (OrcInput input = open(directory, file)) {
        if (input.traits().events()) {
          return false;
        }
      }
    }
    return !managed.isEmpty();
  }

  private static FileFormat commonFormat(Location directory, List<DataFile> files)
      throws IOException {
    Optional<FileFormat> first = FormatSniffer.of(directory, files.get(0));
    for (DataFile file : files) {
      if (first.isEmpty() || !FormatSniffer.of(directory, file).equals(first)) {
        throw CompactionException.unreadable(
            directory.display(file.path()),
            first.isEmpty()
                ? "it is not ORC, Parquet, Avro or text"
                : "its format is not that of " + files.get(0).path());
      }
    }
    return first.orElseThrow();
  }

  /** From the newest insert file that is typical of its table: streaming ones have no index. */
  private Map<String, String> withInferred(Location directory, Inputs current) throws IOException {
    List<DataFile> files = new ArrayList<>(current.originals());
    files.removeIf(file -> !file.hasPlainName());
    current.directories().stream()
        .filter(d -> !d.holdsDeletes())
        .forEach(d -> files.addAll(d.files()));
    Collections.reverse(files);
    for (DataFile file : files) {
      if (file.length() > 0 && !file.unclosed()) {
        try (OrcInput input = open(directory, file)) {
          if (input.rows() > 0 && input.traits().rowIndexStride() > 0) {
            Map<String, String> all = new HashMap<>(InferredFormat.properties(input));
            all.putAll(properties);
            return all;
          }
        }
      }
    }
    return properties;
  }

  private OrcInput open(Location directory, DataFile file) throws CompactionException {
    return OrcInput.open(
        directory, file.path(), file.length(), new OrcProperties(properties), true);
  }
}
