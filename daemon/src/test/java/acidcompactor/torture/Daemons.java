package acidcompactor.torture;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** All that the torture test knows of the product. */
public interface Daemons {
  /**
   * Starts a daemon, has it make one pass, and returns the number of failures. To later daemons it
   * is a process that has gone.
   *
   * @param beforeStep runs before each metastore call and file-system change, and may throw
   */
  int pass(List<String> roles, Map<String, String> settings, Runnable beforeStep)
      throws IOException;
}
