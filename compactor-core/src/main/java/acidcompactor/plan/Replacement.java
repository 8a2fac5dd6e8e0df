package acidcompactor.plan;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.DataFile;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.Listing;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TableKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What current directories claim, by their names alone, to have taken the place of.
 *
 * @param outputs a base, or the one or two halves of a minor compaction
 * @param originals the pre-ACID files that they hide
 * @param hidden the directories that they hide
 */
public record Replacement(
    List<AcidDirectory> outputs, List<DataFile> originals, List<AcidDirectory> hidden) {

  /** One for each range of writes that a current directory spans, even if it hides nothing. */
  public static List<Replacement> in(Selection selection) {
    Map<List<Long>, List<AcidDirectory>> ranges =
        selection.current().directories().stream()
            .filter(d -> d.name().statement().isEmpty())
            .collect(
                Collectors.groupingBy(
                    d -> List.of(d.name().low(), d.name().high()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    Set<AcidDirectory> unclaimed = new LinkedHashSet<>(selection.obsolete());
    List<Replacement> replacements = new ArrayList<>();
    for (List<AcidDirectory> outputs : ranges.values()) {
      DirectoryName name = outputs.get(0).name();
      List<AcidDirectory> hidden = unclaimed.stream().filter(d -> name.covers(d.name())).toList();
      hidden.forEach(unclaimed::remove);
      replacements.add(
          new Replacement(
              outputs, name.isBase() ? selection.obsoleteOriginals() : List.of(), hidden));
    }
    return replacements;
  }

  public AcidDirectory output() {
    return outputs.get(0);
  }

  public boolean hidesNothing() {
    return originals.isEmpty() && hidden.isEmpty();
  }

  /** An overwrite or a truncation, which keeps none of the rows that it hides. */
  public boolean isOverwrite() {
    return output().name().isBase() && !output().compacted();
  }

  /** What another compaction of the same deltas has left, beside the output that counts. */
  public List<AcidDirectory> twins() {
    return hidden.stream().filter(d -> twinOf(d).isPresent()).toList();
  }

  Optional<AcidDirectory> twinOf(AcidDirectory other) {
    DirectoryName name = other.name();
    return outputs.stream()
        .filter(output -> !name.isBase() && name.txn().isPresent())
        .filter(output -> output.name().kind() == name.kind() && output.name().sameRange(name))
        .findFirst();
  }

  /** The hidden files that came before the outputs, if the claim is true. */
  List<DataFile> earlierFiles() {
    return files(d -> true);
  }

  /** Those among them that stopped changing when their writes committed. */
  List<DataFile> settledFiles() {
    return files(d -> !d.mayBeStreamed());
  }

  private List<DataFile> files(Predicate<AcidDirectory> wanted) {
    return Stream.concat(
            originals.stream(),
            hidden.stream()
                .filter(wanted.and(d -> twinOf(d).isEmpty()))
                .flatMap(d -> d.files().stream()))
        .toList();
  }

  /** What a reader would read of the hidden files, were the outputs not there. */
  public Inputs inputs(Snapshot snapshot, TableKind kind) {
    Selection before = before(snapshot, kind);
    return new Inputs(
        before.base(), before.base().isEmpty() ? originals : List.of(), before.deltas());
  }

  /** The earlier compactions among its inputs that have not been cleaned up after. */
  public List<Replacement> earlier(Snapshot snapshot, TableKind kind) {
    return in(before(snapshot, kind)).stream().filter(inner -> !inner.hidesNothing()).toList();
  }

  private Selection before(Snapshot snapshot, TableKind kind) {
    return DirectorySelector.select(new Listing(hidden, originals, List.of()), snapshot, kind);
  }
}
