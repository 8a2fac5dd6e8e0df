package acidcompactor.storage;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Finds the file system behind a path. */
public interface FileSystems {
  Location locate(Path path) throws IOException;

  /** The same, used in someone's name, where that is possible. */
  default FileSystems as(String user) {
    return this;
  }

  /** The site's file systems, with {@link LocalDisk} for {@code file:}. */
  static FileSystems of(Configuration conf) {
    return path -> {
      String scheme = path.toUri().getScheme();
      boolean local =
          "file".equals(scheme == null ? FileSystem.getDefaultUri(conf).getScheme() : scheme);
      FileSystem fs = local ? LocalDisk.open(conf) : path.getFileSystem(conf);
      return new Location(fs, fs.makeQualified(path));
    };
  }
}
