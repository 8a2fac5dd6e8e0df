package acidcompactor.insertonly;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.CompactionException;
import acidcompactor.model.DataFile;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.FileFormat;
import acidcompactor.model.Progress;
import acidcompactor.model.Rewritten;
import acidcompactor.model.TableKind;
import acidcompactor.model.Tally;
import acidcompactor.orc.plain.Checksums;
import acidcompactor.plan.Inputs;
import acidcompactor.pool.Step;
import acidcompactor.pool.TaskPool;
import acidcompactor.storage.Location;
import acidcompactor.storage.Staging;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Merges an insert-only table's files: one output for each bucket and kind of file.
 *
 * @param <R> a row of the table's format
 */
public final class FileMerger<R> {
  private static final Pattern NUMBERED = Pattern.compile("(\\d{1,9})_\\d+([_.].*)?");
  private static final long MOST_BUFFERED = 128L << 20;

  private final RowFormat<R> format;
  private final FileLayout layout;
  private final Progress progress;
  private final List<Group> groups = new ArrayList<>();

  /** The inputs of one output file. One that cannot be merged is alone, and is copied whole. */
  private record Group(int bucket, boolean whole, List<Part> parts) {}

  private FileMerger(RowFormat<R> format, FileLayout layout, Progress progress) {
    this.format = format;
    this.layout = layout;
    this.progress = progress;
  }

  /** Inspects every input, before anything is written. */
  public static FileMerger<?> of(
      Location partition, Inputs inputs, FileLayout layout, Progress progress) throws IOException {
    if (inputs.deltas().stream().anyMatch(AcidDirectory::holdsDeletes)) {
      throw CompactionException.refused(
          partition + " has delete deltas, so it is not an insert-only table's.");
    }
    FileMerger<?> merger = new FileMerger<>(rowFormat(layout), layout, progress);
    merger.group(merger.inspect(partition, inputs));
    return merger;
  }

  /** Empty for a format that we cannot read. Fails if the file is cut short or damaged. */
  public static OptionalLong countRows(
      Location directory, DataFile file, Map<String, String> properties) throws IOException {
    Optional<FileFormat> sniffed = FormatSniffer.of(directory, file);
    if (sniffed.isEmpty()) {
      return OptionalLong.empty();
    }
    RowFormat<?> format =
        rowFormat(
            new FileLayout(
                sniffed.get(), FileLayout.Bucketing.NONE, List.of(), Optional.empty(), properties));
    return OptionalLong.of(
        Part.reading(directory, file, () -> format.inspect(directory, file)).rows());
  }

  private static RowFormat<?> rowFormat(FileLayout layout) throws CompactionException {
    return switch (layout.format()) {
      case ORC -> new OrcRows(layout);
      case PARQUET -> new ParquetRows(layout);
      case AVRO -> new AvroRows();
      case TEXT -> new TextRows(layout);
    };
  }

  private List<Part> inspect(Location directory, Inputs inputs) throws IOException {
    List<Part> parts = new ArrayList<>();
    Map<Object, Object> signatures = new HashMap<>();
    for (DataFile file : inputs.files()) {
      progress.advance(0);
      if (file.length() > 0) {
        Part part = Part.reading(directory, file, () -> format.inspect(directory, file));
        Optional<Object> shared = part.signature().map(s -> signatures.computeIfAbsent(s, k -> s));
        parts.add(new Part(directory, file, shared, part.rows(), part.units()));
      }
    }
    return parts.stream().filter(part -> part.rows() > 0).toList();
  }

  private void group(List<Part> parts) throws IOException {
    Map<List<Object>, Group> open = new HashMap<>();
    Map<List<Object>, Long> bytes = new HashMap<>();
    for (Part part : parts) {
      int bucket = bucket(part);
      long largest = format.largestOutput(part);
      if (part.signature().isEmpty() || part.file().length() > largest / 2 || !keepsOrder(part)) {
        groups.add(new Group(bucket, true, List.of(part)));
        continue;
      }
      List<Object> key = List.of(bucket, part.signature().get());
      Group group = open.get(key);
      if (bytes.merge(key, part.file().length(), Long::sum) > largest || group == null) {
        group = new Group(bucket, false, new ArrayList<>());
        open.put(key, group);
        bytes.put(key, part.file().length());
        groups.add(group);
      }
      group.parts.add(part);
    }
  }

  /** Whether a file can be merged with others and leave the result in the table's order. */
  private boolean keepsOrder(Part part) throws IOException {
    if (layout.sortedBy().isEmpty()) {
      return true;
    }
    Optional<SortKeys<R>> keys = SortKeys.of(format, part, layout.sortedBy());
    return keys.isPresent() && SortedMerge.isSorted(format, keys.get(), part, progress);
  }

  private int bucket(Part part) throws CompactionException {
    Matcher name = NUMBERED.matcher(part.file().name());
    if (layout.bucketing() == FileLayout.Bucketing.BUCKETED && !name.matches()) {
      throw CompactionException.refused(
          part.name()
              + " has no bucket number in its name, but the table is bucketed."
              + " Rewrite the partition with INSERT OVERWRITE.");
    }
    return bucketOf(part.file(), layout);
  }

  public long rows() {
    return groups.stream().flatMap(group -> group.parts.stream()).mapToLong(Part::rows).sum();
  }

  public long rowsOf(Location staged, Inputs outputs) throws IOException {
    return inspect(staged, outputs).stream().mapToLong(Part::rows).sum();
  }

  /** The bucket that a file's name gives, or 0. */
  public static int bucketOf(DataFile file, FileLayout layout) {
    Matcher name = NUMBERED.matcher(file.name());
    return layout.bucketing() != FileLayout.Bucketing.NONE && name.matches()
        ? Integer.parseInt(name.group(1))
        : 0;
  }

  public long bytesToCopy() throws IOException {
    long bytes = 0;
    for (Group group : groups) {
      if (group.whole) {
        bytes += group.parts.get(0).file().length();
      } else if (layout.sortedBy().isEmpty()) {
        try (RowFormat.Output<R> output =
            format.write(group.parts.get(0), OutputStream.nullOutputStream())) {
          for (Part part : group.parts) {
            bytes += output.bytesToCopy(part);
          }
        }
      }
    }
    return bytes;
  }

  public Rewritten write(Staging staging, DirectoryName output, TaskPool pool) throws IOException {
    staging.addOutput(output, TableKind.INSERT_ONLY);
    Map<Integer, Integer> copies = new HashMap<>();
    List<Tally> tallies = new ArrayList<>();
    List<Step> steps = new ArrayList<>();
    for (Group group : groups) {
      int copy = copies.merge(group.bucket, 1, Integer::sum) - 1;
      String path =
          String.format(Locale.ROOT, "%s/%06d_0", output, group.bucket)
              + (copy == 0 ? "" : "_copy_" + copy)
              + format.extension(group.parts.get(0));
      long bytes = group.parts.stream().mapToLong(part -> part.file().length()).sum();
      steps.add(
          Step.of(
              Math.min(MOST_BUFFERED, 4 * bytes + (8 << 20)),
              () -> {
                Tally tally = write(staging, path, group);
                return () -> tallies.add(tally);
              }));
    }
    pool.reserveAndRun(steps, progress);
    return new Rewritten(List.of(output), tallies.stream().reduce(Tally.ZERO, Tally::plus));
  }

  private Tally write(Staging staging, String path, Group group) throws IOException {
    RowFormat.Copied copied;
    try (OutputStream out = staging.create(path)) {
      copied = group.whole ? copyWhole(group.parts.get(0), out) : merge(staging, group.parts, out);
    }
    long rows = group.parts.stream().mapToLong(Part::rows).sum();
    long found;
    try {
      found = format.inspect(staging.location(), staging.file(path)).rows();
    } catch (IOException | RuntimeException e) {
      throw CompactionException.wrongOutput(path, "it cannot be read back", e);
    }
    if (found != rows) {
      throw CompactionException.wrongOutput(path, "rows should be " + rows + ", not " + found);
    }
    long units = group.parts.stream().mapToLong(Part::units).sum();
    return new Tally(rows, rows, 0, 0, copied.units(), units - copied.units(), copied.bytes());
  }

  private RowFormat.Copied copyWhole(Part part, OutputStream out) throws IOException {
    try (InputStream in = part.open()) {
      progress.advance(in.transferTo(out));
    }
    return new RowFormat.Copied(part.units(), part.file().length());
  }

  private RowFormat.Copied merge(Staging staging, List<Part> parts, OutputStream out)
      throws IOException {
    RowFormat.Copied copied = RowFormat.Copied.NOTHING;
    try (RowFormat.Output<R> output = format.write(parts.get(0), out)) {
      if (layout.sortedBy().isEmpty()) {
        for (Part part : parts) {
          copied = copied.plus(output.addAll(part, progress));
        }
      } else {
        SortKeys<R> keys = SortKeys.of(format, parts.get(0), layout.sortedBy()).orElseThrow();
        new SortedMerge<>(format, keys, staging, progress).merge(parts, output);
      }
      output.finish();
    }
    return copied;
  }

  /** The first way in which the rows of staged outputs differ from those of the inputs. */
  public Optional<String> differenceOf(Location staged, Inputs outputs) throws IOException {
    return checksums(inspect(staged, outputs))
        .differenceFrom(checksums(groups.stream().flatMap(g -> g.parts.stream()).toList()));
  }

  private Checksums checksums(List<Part> parts) throws IOException {
    Checksums checksums = new Checksums(List.of("values"));
    for (Part part : parts) {
      int bucket = bucket(part);
      format.forEach(part, progress, row -> checksums.add(bucket, 0, List.of(format.content(row))));
    }
    return checksums;
  }
}
