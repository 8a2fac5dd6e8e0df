package acidcompactor.model;

import java.util.Comparator;
import java.util.List;

/**
 * What one table or partition directory held at one moment.
 *
 * @param looseFiles visible files, at any depth, outside every base and delta
 */
public record Listing(
    List<AcidDirectory> directories, List<DataFile> looseFiles, List<StagingName> staging) {
  public static final Listing EMPTY = new Listing(List.of(), List.of(), List.of());

  public Listing {
    directories = directories.stream().sorted(Comparator.comparing(d -> d.name().text())).toList();
    looseFiles = looseFiles.stream().sorted(Comparator.comparing(DataFile::path)).toList();
    staging = staging.stream().sorted(Comparator.comparing(StagingName::toString)).toList();
  }

  /** Compactions that stopped between the renames of their two outputs. */
  public List<StagingName> halfPublished() {
    return staging.stream().filter(name -> name.phase() == StagingName.Phase.PUBLISHING).toList();
  }

  /**
   * Without whatever a later compaction may have published, where no suffix tells which those are:
   * every compactor's output, but for the given ones and what they replace.
   */
  public Listing withOnlyOutputs(List<DirectoryName> outputs) {
    return new Listing(
        directories.stream()
            .filter(
                directory -> {
                  DirectoryName name = directory.name();
                  boolean mayBeOutput =
                      name.isBase() ? directory.compacted() : name.statement().isEmpty();
                  return !mayBeOutput || outputs.stream().anyMatch(output -> output.covers(name));
                })
            .toList(),
        looseFiles,
        staging);
  }
}
