package acidcompactor.storage;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.CompactionException;
import acidcompactor.model.DataFile;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.Listing;
import acidcompactor.model.StagingName;
import acidcompactor.model.TableKind;
import acidcompactor.plan.Deletable;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A hidden directory beside a partition's data, in which outputs are written, synced and checked
 * before they get their names. Closing it removes whatever was not published.
 */
public final class Staging implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Staging.class);
  private static final int BUFFER_SIZE = 256 * 1024;

  private final Location partition;
  private StagingName name;

  private Staging(Location partition, StagingName name) {
    this.partition = partition;
    this.name = name;
  }

  public static Staging create(Location partition, OptionalLong txn) throws IOException {
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    StagingName name = new StagingName(StagingName.Phase.WRITING, txn, unique);
    makeChild(partition, name.toString());
    return new Staging(partition, name);
  }

  /** Completes a publication that a crash cut short, and returns what it still had to name. */
  public static List<DirectoryName> finishPublishing(Location partition, StagingName name)
      throws IOException {
    try (Staging staging = new Staging(partition, name)) {
      List<DirectoryName> outputs =
          staging.list().directories().stream().map(AcidDirectory::name).toList();
      staging.publish(outputs);
      return outputs;
    }
  }

  public Location partition() {
    return partition;
  }

  public Location location() {
    return partition.child(name.toString());
  }

  /** The outputs as a reader would find them. */
  public Listing list() throws IOException {
    return Lister.list(location());
  }

  /** Makes an output directory, with its marker files. */
  public void addOutput(DirectoryName output, TableKind kind) throws IOException {
    makeChild(location(), output.text());
    Markers.write(this, output, kind);
  }

  /** Notes in a base the loose files that it replaces. */
  public void recordReplaced(DirectoryName base, List<DataFile> originals) throws IOException {
    Markers.writeReplaced(this, base, originals);
  }

  /** A file that has been written here. */
  public DataFile file(String relative) throws IOException {
    long length = partition.fs().getFileStatus(location().resolve(relative)).getLen();
    return new DataFile(relative, length, false);
  }

  /** A new file that is on disk once it is closed. Its directory must exist. */
  public OutputStream create(String relative) throws IOException {
    return new StagedFile(createFile(relative), true);
  }

  /** A new file for scratch data, which goes away with this directory. */
  public OutputStream createScratch(String relative) throws IOException {
    return new StagedFile(createFile(relative), false);
  }

  private FSDataOutputStream createFile(String relative) throws IOException {
    FileSystem fs = partition.fs();
    Path path = location().resolve(relative);
    // A recursive create would bring back the directory of a table that was dropped meanwhile.
    return fs.createNonRecursive(
        path, false, BUFFER_SIZE, fs.getDefaultReplication(path), blockSize(fs, path), null);
  }

  private static long blockSize(FileSystem fs, Path path) {
    return Math.max(fs.getDefaultBlockSize(path), 256L << 20);
  }

  /** Gives the outputs their names in the partition. */
  public void publish(List<DirectoryName> outputs) throws IOException {
    for (DirectoryName output : outputs) {
      requireFree(output.text());
    }
    // No transaction hides the first of two outputs, so leave word that the second must follow.
    if (outputs.size() > 1 && name.txn().isEmpty() && name.phase() == StagingName.Phase.WRITING) {
      StagingName next = name.in(StagingName.Phase.PUBLISHING);
      rename(name.toString(), next.toString());
      name = next;
    }
    for (DirectoryName output : outputs) {
      rename(name + "/" + output, output.text());
      Audit.published(partition.display(output.text()));
    }
  }

  private void requireFree(String target) throws IOException {
    if (partition.fs().exists(partition.resolve(target))) {
      throw CompactionException.conflict(
          partition.display(target)
              + " exists already. Make sure that no other compactor works here, then try again.");
    }
  }

  private void rename(String source, String target) throws IOException {
    if (!partition.fs().rename(partition.resolve(source), partition.resolve(target))) {
      throw CompactionException.conflict(
          "Could not rename "
              + partition.display(source)
              + " to "
              + target
              + ". Make sure that no other compactor works here, then try again.");
    }
  }

  private static void makeChild(Location parent, String child) throws IOException {
    FileSystem fs =
        parent.fs() instanceof MeteredFileSystem metered ? metered.getRawFileSystem() : parent.fs();
    if (fs instanceof LocalDisk disk) {
      disk.makeChild(parent.resolve(child));
      return;
    }
    parent.fs().getFileStatus(parent.path());
    if (!parent.fs().mkdirs(parent.resolve(child))) {
      throw new IOException("Could not create " + parent.display(child));
    }
  }

  /** Never fails: the rows are safe either way, and a later run removes what is left. */
  @Override
  public void close() {
    try {
      if (name.phase() != StagingName.Phase.PUBLISHING || list().directories().isEmpty()) {
        new Deleter(partition, false).delete(Deletable.staging(name, "its compaction has ended"));
      }
    } catch (IOException e) {
      LOG.warn("Could not remove {}: {}", location(), CompactionException.describe(e));
    }
  }
}
