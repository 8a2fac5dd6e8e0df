package acidcompactor.simulation;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.stream.Stream;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/**
 * Local files that behave as objects do. One appears when it is closed, and brings its folders back
 * if they have gone. Folders have no time.
 */
final class SimulatedStore extends FileSystem {
  static final String ROOT = "s3a://simulated";

  private final FileSystem disk;

  SimulatedStore(FileSystem disk) {
    this.disk = disk;
    setConf(disk.getConf());
  }

  private static Path onDisk(Path path) {
    return new Path("file", null, path.toUri().getPath());
  }

  private static FileStatus inStore(FileStatus local) {
    return new FileStatus(
        local.getLen(),
        local.isDirectory(),
        1,
        local.getBlockSize(),
        local.isDirectory() ? 0 : local.getModificationTime(),
        new Path(ROOT + local.getPath().toUri().getPath()));
  }

  @Override
  public URI getUri() {
    return URI.create(ROOT);
  }

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    return inStore(disk.getFileStatus(onDisk(path)));
  }

  @Override
  public FileStatus[] listStatus(Path path) throws IOException {
    return Stream.of(disk.listStatus(onDisk(path)))
        .map(SimulatedStore::inStore)
        .toArray(FileStatus[]::new);
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    return disk.open(onDisk(path), bufferSize);
  }

  @Override
  public FSDataOutputStream createNonRecursive(
      Path path,
      FsPermission permission,
      EnumSet<CreateFlag> flags,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress) {
    return upload(path);
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission permission,
      boolean overwrite,
      int bufferSize,
      short replication,
      long blockSize,
      Progressable progress) {
    return upload(path);
  }

  private static FSDataOutputStream upload(Path path) {
    java.nio.file.Path file = java.nio.file.Path.of(path.toUri().getPath());
    return new FSDataOutputStream(
        new ByteArrayOutputStream() {
          private boolean closed;

          @Override
          public void close() throws IOException {
            if (!closed) {
              closed = true;
              Files.createDirectories(file.getParent());
              Files.write(file, toByteArray());
            }
          }
        },
        null);
  }

  @Override
  public boolean mkdirs(Path path, FsPermission permission) throws IOException {
    return disk.mkdirs(onDisk(path));
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    return disk.delete(onDisk(path), recursive);
  }

  @Override
  public boolean rename(Path source, Path target) {
    throw new AssertionError("a rename in an object store, of " + source);
  }

  @Override
  public FSDataOutputStream append(Path path, int bufferSize, Progressable progress) {
    throw new AssertionError("an append in an object store, to " + path);
  }

  @Override
  public void setWorkingDirectory(Path directory) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Path getWorkingDirectory() {
    return new Path(ROOT + "/");
  }
}
