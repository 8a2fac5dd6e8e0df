package acidcompactor.sandbox.fs;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Without its native library, Hadoop runs chmod, ls and readlink. This makes system calls. */
final class NioRawFileSystem extends RawLocalFileSystem {
  private static final long BLOCK_SIZE = 32L << 20;

  @Override
  public FileStatus getFileStatus(Path path) throws IOException {
    java.nio.file.Path file = pathToFile(path).toPath();
    PosixFileAttributes attributes;
    try {
      attributes = Files.readAttributes(file, PosixFileAttributes.class);
    } catch (AccessDeniedException e) {
      throw e;
    } catch (FileSystemException e) {
      throw (IOException)
          new FileNotFoundException("File " + path + " does not exist").initCause(e);
    }
    return new FileStatus(
        attributes.size(),
        attributes.isDirectory(),
        1,
        getConf().getLong("fs.local.block.size", BLOCK_SIZE),
        attributes.lastModifiedTime().toMillis(),
        attributes.lastAccessTime().toMillis(),
        FsPermission.valueOf("-" + PosixFilePermissions.toString(attributes.permissions())),
        attributes.owner().getName(),
        attributes.group().getName(),
        makeQualified(new Path(null, null, file.toString())));
  }

  /** Follows links, as every other call here does. */
  @Override
  public FileStatus getFileLinkStatus(Path path) throws IOException {
    return getFileStatus(path);
  }

  @Override
  public void setPermission(Path path, FsPermission permission) throws IOException {
    String symbols =
        permission.getUserAction().SYMBOL
            + permission.getGroupAction().SYMBOL
            + permission.getOtherAction().SYMBOL;
    Files.setPosixFilePermissions(
        pathToFile(path).toPath(), PosixFilePermissions.fromString(symbols));
  }
}
