package acidcompactor.storage;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One line for everything that is published or deleted, under a logger of its own. */
final class Audit {
  private static final Logger LOG = LoggerFactory.getLogger("acidcompactor.audit");

  private Audit() {}

  static void published(String path) {
    LOG.info("Published {}", path);
  }

  static void removed(String path, boolean trashed, String reason) {
    LOG.info("{} {}: {}", trashed ? "Trashed" : "Deleted", path, reason);
  }
}
