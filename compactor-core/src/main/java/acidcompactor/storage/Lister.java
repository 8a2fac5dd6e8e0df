package acidcompactor.storage;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.CompactionException;
import acidcompactor.model.DataFile;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.Listing;
import acidcompactor.model.StagingName;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;

/** Lists table and partition directories. */
public final class Lister {
  private Lister() {}

  /** Fails with {@link FileNotFoundException} if the directory itself is missing. */
  public static Listing list(Location location) throws IOException {
    List<AcidDirectory> directories = new ArrayList<>();
    List<DataFile> looseFiles = new ArrayList<>();
    List<StagingName> staging = new ArrayList<>();
    for (FileStatus entry : location.fs().listStatus(location.path())) {
      String name = entry.getPath().getName();
      if (isHidden(name)) {
        StagingName.parse(name).ifPresent(staging::add);
        continue;
      }
      Optional<DirectoryName> parsed =
          entry.isDirectory() ? DirectoryName.parse(name) : Optional.empty();
      try {
        if (parsed.isPresent()) {
          directories.add(read(location, parsed.get(), entry.getModificationTime()));
        } else {
          collect(location.fs(), "", new FileStatus[] {entry}, looseFiles);
        }
      } catch (FileNotFoundException e) {
        // A cleaner may remove a directory while we list. Anything else would be a gap.
        if (location.fs().exists(entry.getPath())) {
          throw CompactionException.conflict(
              location.display(name) + " changed while it was being listed. Try again.");
        }
      }
    }
    return new Listing(directories, looseFiles, staging);
  }

  /** Only some of its directories, which must exist. */
  static Listing list(Location location, List<DirectoryName> names) throws IOException {
    List<AcidDirectory> directories = new ArrayList<>();
    for (DirectoryName name : names) {
      directories.add(read(location, name, 0));
    }
    return new Listing(directories, List.of(), List.of());
  }

  /** As {@link #list}, for callers to whom a missing directory is an empty one. */
  public static Listing listIfPresent(Location location) throws IOException {
    try {
      return list(location);
    } catch (FileNotFoundException e) {
      return Listing.EMPTY;
    }
  }

  /** The partitions that a directory seems to have; just "" if it holds a table's data itself. */
  public static List<String> partitions(Location table) throws IOException {
    boolean holdsData =
        Stream.of(table.fs().listStatus(table.path()))
            .anyMatch(entry -> DirectoryName.parse(entry.getPath().getName()).isPresent());
    List<String> found = holdsData ? List.of() : keyValueDirectories(table);
    return found.isEmpty() ? List.of("") : found;
  }

  /** The {@code key=value} directories that have no such directory in them, at any depth. */
  public static List<String> keyValueDirectories(Location table) throws IOException {
    List<String> found = new ArrayList<>();
    for (FileStatus entry : table.fs().listStatus(table.path())) {
      String name = entry.getPath().getName();
      if (entry.isDirectory() && !isHidden(name) && name.indexOf('=') > 0) {
        List<String> below = keyValueDirectories(table.child(name));
        below.forEach(deeper -> found.add(name + "/" + deeper));
        if (below.isEmpty()) {
          found.add(name);
        }
      }
    }
    return found.stream().sorted().toList();
  }

  private static AcidDirectory read(Location location, DirectoryName name, long modified)
      throws IOException {
    FileStatus[] entries = location.fs().listStatus(location.resolve(name.text()));
    List<DataFile> files = new ArrayList<>();
    collect(location.fs(), name + "/", entries, files);
    boolean compacted = name.txn().isPresent();
    Set<String> replaced = Set.of();
    for (FileStatus entry : name.isBase() ? entries : new FileStatus[0]) {
      if (!compacted && entry.getPath().getName().equals(Markers.METADATA)) {
        compacted = Markers.saysCompacted(location.fs(), entry.getPath());
      } else if (entry.getPath().getName().equals(Markers.REPLACED)) {
        replaced = Markers.readReplaced(location.fs(), entry.getPath());
      }
    }
    return new AcidDirectory(
        name,
        compacted,
        pairWithSideFiles(name, files),
        replaced,
        Stream.of(entries).anyMatch(entry -> entry.getPath().getName().equals(Receipts.NAME)),
        Stream.of(entries).mapToLong(FileStatus::getModificationTime).reduce(modified, Math::max));
  }

  private static List<DataFile> pairWithSideFiles(DirectoryName name, List<DataFile> files) {
    Set<String> sideFiles =
        files.stream()
            .map(DataFile::path)
            .filter(path -> path.endsWith(DataFile.FLUSH_LENGTH_SUFFIX))
            .collect(Collectors.toSet());
    boolean streamed =
        name.kind() == DirectoryName.Kind.DELTA
            && name.low() != name.high()
            && name.txn().isEmpty();
    return files.stream()
        .filter(file -> !sideFiles.contains(file.path()))
        .map(
            file ->
                streamed && sideFiles.contains(file.path() + DataFile.FLUSH_LENGTH_SUFFIX)
                    ? new DataFile(file.path(), file.length(), true, file.modified())
                    : file)
        .toList();
  }

  private static void collect(
      FileSystem fs, String prefix, FileStatus[] entries, List<DataFile> files) throws IOException {
    for (FileStatus entry : entries) {
      String name = entry.getPath().getName();
      if (isHidden(name)) {
        continue;
      }
      if (entry.isDirectory()) {
        collect(fs, prefix + name + "/", fs.listStatus(entry.getPath()), files);
      } else {
        files.add(new DataFile(prefix + name, entry.getLen(), false, entry.getModificationTime()));
      }
    }
  }

  private static boolean isHidden(String name) {
    return name.startsWith("_") || name.startsWith(".");
  }
}
