package acidcompactor.storage;

import acidcompactor.model.CompactionException;
import acidcompactor.model.DataFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A table or partition directory on its file system. */
public record Location(FileSystem fs, Path path) {
  /** A path below this one. Names are taken literally, even with a colon in them. */
  public Path resolve(String relative) {
    return new Path(path, new Path(null, null, relative));
  }

  public Location child(String relative) {
    return new Location(fs, resolve(relative));
  }

  /** How much of a file readers use: an unclosed streaming file ends at its last flush. */
  public long readableLength(DataFile file) throws IOException {
    if (!file.unclosed()) {
      return file.length();
    }
    Path side = resolve(file.path() + DataFile.FLUSH_LENGTH_SUFFIX);
    // Read to the end: HDFS reports too short a length for a file that was never closed.
    try (InputStream in = fs.open(side)) {
      byte[] entries = in.readAllBytes();
      if (entries.length < Long.BYTES) {
        throw CompactionException.unreadable(display(side), "it holds no length");
      }
      return ByteBuffer.wrap(entries).getLong((entries.length / Long.BYTES - 1) * Long.BYTES);
    }
  }

  /** A path below this one, as an operator would type it. */
  public String display(String relative) {
    return display(resolve(relative));
  }

  private static String display(Path path) {
    return "file".equals(path.toUri().getScheme()) ? path.toUri().getPath() : path.toString();
  }

  @Override
  public String toString() {
    return display(path);
  }
}
