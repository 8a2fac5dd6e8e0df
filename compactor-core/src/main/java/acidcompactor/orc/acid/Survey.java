package acidcompactor.orc.acid;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.CompactionException;
import acidcompactor.model.DataFile;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.KeyRange;
import acidcompactor.model.Progress;
import acidcompactor.model.RowKey;
import acidcompactor.orc.FileTraits;
import acidcompactor.orc.OrcInput;
import acidcompactor.orc.OrcProperties;
import acidcompactor.plan.Inputs;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.orc.TypeDescription;

/**
 * Reads the footer of every input, one file at a time, before anything is written. So a damaged or
 * foreign file is found early, and the counts that the output must match come from a second source.
 */
public final class Survey {
  private static final int LARGEST_PLAIN_BUCKET = 4095;

  private final Location partition;
  private final OrcProperties properties;
  private final Progress progress;
  private final NavigableMap<Integer, Bucket> buckets = new TreeMap<>();
  private final Map<FileTraits, FileTraits> sharedTraits = new HashMap<>();
  private final List<InputFile> files = new ArrayList<>();

  /** The inputs that have one number in their names. */
  record Bucket(int number, List<InputFile> inserts, List<InputFile> deletes) {}

  private Survey(Location partition, OrcProperties properties, Progress progress) {
    this.partition = partition;
    this.properties = properties;
    this.progress = progress;
  }

  public static Survey of(
      Location partition, Inputs inputs, OrcProperties properties, Progress progress)
      throws IOException {
    Survey survey = new Survey(partition, properties, progress);
    survey.add(inputs.originals(), Optional.empty());
    for (AcidDirectory directory : inputs.directories()) {
      survey.add(directory.files(), Optional.of(directory));
    }
    return survey;
  }

  /** How each file was written, oldest first. */
  public List<FileTraits> traits() {
    return files.stream().map(InputFile::traits).toList();
  }

  Collection<Bucket> buckets() {
    return buckets.values();
  }

  private void add(List<DataFile> group, Optional<AcidDirectory> directory) throws IOException {
    Map<Integer, Long> nextRowIds = new HashMap<>();
    for (DataFile file : group) {
      progress.advance(0);
      long length = partition.readableLength(file);
      if (length == 0) {
        continue;
      }
      try (OrcInput input = OrcInput.open(partition, file.path(), length, properties, true)) {
        int number = file.bucket().orElseThrow(() -> misnamed(input));
        input.requireKnownTimeZone(properties);
        KeyRange bounds =
            input.traits().events()
                ? eventBounds(input, directory)
                : plainKeys(input, directory, number, nextRowIds.getOrDefault(number, 0L));
        nextRowIds.merge(number, input.rows(), Long::sum);
        InputFile surveyed =
            new InputFile(
                file.path(),
                length,
                sharedTraits.computeIfAbsent(input.traits(), first -> first),
                bounds,
                input.stripes().stream()
                    .map(s -> new InputFile.StripeSize(s.getLength(), s.getNumberOfRows()))
                    .toList());
        files.add(surveyed);
        if (input.rows() > 0) {
          file(surveyed, number, directory.filter(AcidDirectory::holdsDeletes).isPresent());
        }
      }
    }
  }

  private void file(InputFile file, int number, boolean deletes) {
    Bucket bucket =
        buckets.computeIfAbsent(number, n -> new Bucket(n, new ArrayList<>(), new ArrayList<>()));
    (deletes ? bucket.deletes() : bucket.inserts()).add(file);
  }

  private static KeyRange eventBounds(OrcInput input, Optional<AcidDirectory> directory)
      throws CompactionException {
    if (directory.isEmpty()) {
      throw CompactionException.refused(
          input.name() + " holds ACID events, but lies outside any base or delta. Move it away.");
    }
    List<TypeDescription> columns = input.schema().getChildren().subList(0, Events.ROW);
    if (!columns.equals(Events.keysOnly().getChildren().subList(0, Events.ROW))) {
      throw input.damaged("its event columns have the wrong types");
    }
    Optional<KeyStatistics> statistics = KeyStatistics.of(input.statistics(), input.rows());
    int operation = directory.get().holdsDeletes() ? Events.DELETE : Events.INSERT;
    if (statistics.isPresent() && !statistics.get().isAll(operation)) {
      throw Events.legacyLayout(input.name());
    }
    DirectoryName name = directory.get().name();
    return statistics
        .map(KeyStatistics::bounds)
        .orElse(
            new KeyRange(
                new RowKey(name.low(), Integer.MIN_VALUE, Long.MIN_VALUE),
                new RowKey(name.high(), Integer.MAX_VALUE, Long.MAX_VALUE)));
  }

  /** The keys that Hive's readers make up, and that existing deletes therefore refer to. */
  private static KeyRange plainKeys(
      OrcInput input, Optional<AcidDirectory> directory, int bucket, long firstRowId)
      throws CompactionException {
    long writeId = 0;
    int statement = 0;
    if (directory.isPresent()) {
      DirectoryName name = directory.get().name();
      if (directory.get().holdsDeletes()
          || directory.get().compacted()
          || (!name.isBase() && name.low() != name.high())) {
        throw input.damaged("it has no ACID event columns, which " + name + " needs");
      }
      writeId = name.high();
      statement = name.statement().orElse(0);
    }
    if (bucket > LARGEST_PLAIN_BUCKET) {
      throw misnamed(input);
    }
    return new KeyRange(
        RowKey.synthetic(writeId, bucket, statement, firstRowId),
        RowKey.synthetic(writeId, bucket, statement, firstRowId + input.rows() - 1));
  }

  private static CompactionException misnamed(OrcInput input) {
    return CompactionException.refused(
        input.name()
            + " has no usable bucket number in its name, so its rows have no ids."
            + " Move it out of the table, and load it with LOAD DATA if its rows belong there.");
  }
}
