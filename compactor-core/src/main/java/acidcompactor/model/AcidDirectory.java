package acidcompactor.model;

import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * A base, delta or delete delta, as listed.
 *
 * @param compacted whether a {@code _v} suffix or {@code _metadata_acid} says a compactor wrote it
 * @param files its data files at any depth, sorted by path
 * @param replaced the paths of loose files that a base of ours says it has replaced
 */
public record AcidDirectory(
    DirectoryName name, boolean compacted, List<DataFile> files, Set<String> replaced) {
  public AcidDirectory {
    files = files.stream().sorted(Comparator.comparing(DataFile::path)).toList();
  }

  public long bytes() {
    return DataFile.totalLength(files);
  }

  public boolean holdsDeletes() {
    return name.kind() == DirectoryName.Kind.DELETE_DELTA;
  }

  @Override
  public String toString() {
    return name.text();
  }
}
