package acidcompactor.plan;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.DataFile;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The directories and files that one read, or one compaction, goes through. */
public record Inputs(
    Optional<AcidDirectory> base, List<DataFile> originals, List<AcidDirectory> deltas) {
  public static final Inputs NONE = new Inputs(Optional.empty(), List.of(), List.of());

  public Inputs {
    originals = List.copyOf(originals);
    deltas = List.copyOf(deltas);
  }

  /** The base, then the deltas of both kinds. */
  public List<AcidDirectory> directories() {
    return Stream.concat(base.stream(), deltas.stream()).toList();
  }

  /** Every file, oldest first. */
  public List<DataFile> files() {
    return Stream.concat(
            originals.stream(), directories().stream().flatMap(d -> d.files().stream()))
        .toList();
  }

  public long bytes() {
    return DataFile.totalLength(files());
  }

  /** The lowest write id that an output made of these covers. */
  public long lowWriteId() {
    return originals.isEmpty()
        ? directories().stream().mapToLong(d -> d.name().low()).min().orElse(Long.MIN_VALUE)
        : Long.MIN_VALUE;
  }

  /** The highest write id that an output covers; {@code Long.MIN_VALUE} for originals alone. */
  public long highWriteId() {
    return directories().stream().mapToLong(d -> d.name().high()).max().orElse(Long.MIN_VALUE);
  }
}
