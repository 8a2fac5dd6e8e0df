package acidcompactor.storage;

import acidcompactor.model.StagingName;
import acidcompactor.plan.Deletable;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one class that deletes. It takes only what planning has vetted. */
public final class Deleter {
  private static final Logger LOG = LoggerFactory.getLogger(Deleter.class);

  private final Location partition;

  public Deleter(Location partition) {
    this.partition = partition;
  }

  public void delete(Deletable target) throws IOException {
    if (target.kind() == Deletable.Kind.STAGING) {
      discard(StagingName.parse(target.path()).orElseThrow());
      LOG.debug("Deleted {}: {}", partition.display(target.path()), target.reason());
      return;
    }
    remove(target.path());
    LOG.info("Deleted {}: {}", partition.display(target.path()), target.reason());
    removeEmptyParents(target.path());
  }

  /** Renamed first, so that an owner that is only paused cannot publish a half-deleted output. */
  private void discard(StagingName name) throws IOException {
    String discarded = name.in(StagingName.Phase.DISCARDED).toString();
    Path path = partition.resolve(name.toString());
    if (name.phase() != StagingName.Phase.DISCARDED
        && partition.fs().exists(path)
        && !partition.fs().rename(path, partition.resolve(discarded))
        && partition.fs().exists(path)) {
      throw notDeleted(name.toString());
    }
    remove(discarded);
  }

  private void remove(String relative) throws IOException {
    Path path = partition.resolve(relative);
    // Hadoop answers false both for "already gone" and for "could not".
    if (!partition.fs().delete(path, true) && partition.fs().exists(path)) {
      throw notDeleted(relative);
    }
  }

  private void removeEmptyParents(String relative) throws IOException {
    for (int end = relative.lastIndexOf('/'); end > 0; end = relative.lastIndexOf('/', end - 1)) {
      Path parent = partition.resolve(relative.substring(0, end));
      if (partition.fs().listStatus(parent).length > 0) {
        return;
      }
      partition.fs().delete(parent, false);
    }
  }

  private IOException notDeleted(String relative) {
    return new IOException(
        "Could not delete " + partition.display(relative) + ". Check its permissions.");
  }
}
