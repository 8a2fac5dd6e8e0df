package acidcompactor.run;

import static java.util.Objects.requireNonNull;

import acidcompactor.insertonly.FileMerger;
import acidcompactor.model.AcidDirectory;
import acidcompactor.model.CompactionException;
import acidcompactor.model.DataFile;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.Rewritten;
import acidcompactor.model.Tally;
import acidcompactor.plan.Inputs;
import acidcompactor.storage.Location;
import acidcompactor.storage.Staging;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.FileStatus;

/** Splits a job into shares of whole buckets, and joins what comes of them. */
public final class Shares {
  private Shares() {}

  /** What one share came to, the directory that holds its outputs, and their files' checksums. */
  public record Done(Location directory, Tally tally, Map<String, Long> checksums) {}

  /** A bucket a share; or several, until they have {@code leastBytes} together. */
  public static List<Inputs> of(Job job, long leastBytes) {
    Inputs inputs = job.plan().inputs();
    Map<Integer, Long> sizes = new TreeMap<>();
    inputs.files().forEach(file -> sizes.merge(bucket(job, file), file.length(), Long::sum));
    List<Set<Integer>> groups = new ArrayList<>();
    long gathered = Long.MAX_VALUE;
    for (Map.Entry<Integer, Long> bucket : sizes.entrySet()) {
      if (gathered >= leastBytes) {
        groups.add(new HashSet<>());
        gathered = 0;
      }
      groups.get(groups.size() - 1).add(bucket.getKey());
      gathered += bucket.getValue();
    }
    return groups.isEmpty()
        ? List.of(inputs)
        : groups.stream()
            .map(group -> only(inputs, file -> group.contains(bucket(job, file))))
            .toList();
  }

  private static int bucket(Job job, DataFile file) {
    return job.format() instanceof TableFormat.InsertOnly table
        ? FileMerger.bucketOf(file, table.layout())
        : file.bucket().orElse(0);
  }

  /** Every directory stays, even if empty, so that all shares give their outputs the same names. */
  private static Inputs only(Inputs inputs, Predicate<DataFile> wanted) {
    UnaryOperator<AcidDirectory> narrow =
        d -> AcidDirectory.of(d.name(), d.compacted(), d.files().stream().filter(wanted).toList());
    return new Inputs(
        inputs.base().map(narrow),
        inputs.originals().stream().filter(wanted).toList(),
        inputs.deltas().stream().map(narrow).toList());
  }

  /** Moves the shares' files into the job's outputs. */
  public static Rewritten join(Job job, List<Done> shares, Staging staging) throws IOException {
    Tally total = shares.stream().map(Done::tally).reduce(Tally.ZERO, Tally::plus);
    List<DirectoryName> outputs = new ArrayList<>();
    if (total.rowsOut() > 0 || total.deletesOut() == 0) {
      DirectoryName rows =
          job.output(job.isMajor() ? DirectoryName.Kind.BASE : DirectoryName.Kind.DELTA);
      // Each share without rows has written the one empty file that an empty output needs.
      gather(
          job,
          rows,
          total.rowsOut() == 0
              ? shares.subList(0, 1)
              : shares.stream().filter(share -> share.tally.rowsOut() > 0).toList(),
          staging);
      outputs.add(rows);
    }
    if (total.deletesOut() > 0) {
      DirectoryName deletes = job.output(DirectoryName.Kind.DELETE_DELTA);
      gather(
          job,
          deletes,
          shares.stream().filter(share -> share.tally.deletesOut() > 0).toList(),
          staging);
      outputs.add(deletes);
    }
    return new Rewritten(outputs, total);
  }

  private static void gather(Job job, DirectoryName output, List<Done> shares, Staging staging)
      throws IOException {
    staging.addOutput(output, job.format().kind());
    Location target = staging.location().child(output.text());
    for (Done share : shares) {
      for (FileStatus file : target.fs().listStatus(share.directory.resolve(output.text()))) {
        String name = file.getPath().getName();
        if (name.startsWith("_")) {
          continue;
        }
        staging.adopt(
            output + "/" + name, requireNonNull(share.checksums.get(output + "/" + name)));
        if (!target.fs().rename(file.getPath(), target.resolve(name))) {
          throw CompactionException.wrongOutput(
              target.display(name), "two tasks wrote it, or it has gone");
        }
      }
    }
  }
}
