package acidcompactor.sandbox.fs;

import org.apache.hadoop.fs.LocalFileSystem;

/** Hadoop's local file system, checksum files included, for use as {@code fs.file.impl}. */
public class NonForkingFileSystem extends LocalFileSystem {
  public NonForkingFileSystem() {
    super(new NioRawFileSystem());
  }
}
