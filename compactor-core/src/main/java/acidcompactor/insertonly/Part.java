package acidcompactor.insertonly;

import acidcompactor.model.CompactionException;
import acidcompactor.model.DataFile;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * One inspected file.
 *
 * @param signature equal for files that can be merged; absent if this one must stay whole
 * @param units its stripes, row groups or blocks
 */
record Part(Location directory, DataFile file, Optional<Object> signature, long rows, long units) {
  FSDataInputStream open() throws IOException {
    return directory.fs().open(directory.resolve(file.path()));
  }

  String name() {
    return directory.display(file.path());
  }

  /** Runs a read of this file, and blames the file if it fails. */
  <T> T reading(Read<T> read) throws CompactionException {
    return reading(directory, file, read);
  }

  static <T> T reading(Location directory, DataFile file, Read<T> read) throws CompactionException {
    try {
      return read.run();
    } catch (IOException | RuntimeException e) {
      throw CompactionException.unreadable(directory.display(file.path()), e);
    }
  }

  interface Read<T> {
    T run() throws IOException;
  }
}
