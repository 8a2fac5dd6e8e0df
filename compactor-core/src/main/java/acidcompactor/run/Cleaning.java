package acidcompactor.run;

import acidcompactor.insertonly.FileMerger;
import acidcompactor.model.AcidDirectory;
import acidcompactor.model.CompactionException;
import acidcompactor.model.DataFile;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.TableKind;
import acidcompactor.orc.OrcInput;
import acidcompactor.orc.OrcProperties;
import acidcompactor.plan.CleanupPlan;
import acidcompactor.plan.Deletable;
import acidcompactor.storage.Deleter;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.Map;

/** Carries out a cleanup plan, and stops at the first doubt. */
public final class Cleaning {
  private Cleaning() {}

  /** Runs before each removal, and throws to prevent it and all that follow. */
  public interface Guard {
    void before(Deletable removal) throws IOException;
  }

  /** Deletes nothing unless every replacement can be opened. */
  public static void run(Deleter deleter, CleanupPlan plan, TableKind kind, Guard guard)
      throws IOException {
    Location partition = deleter.partition();
    for (AcidDirectory replacement : plan.replacements()) {
      requireReadable(partition, replacement, kind);
    }
    for (Deletable removal : plan.removals()) {
      guard.before(removal);
      for (DirectoryName replacement : removal.replacedBy()) {
        if (!partition.fs().exists(partition.resolve(replacement.text()))) {
          throw CompactionException.conflict(
              partition.display(replacement.text()) + " has gone, so " + removal + " must stay.");
        }
      }
      deleter.delete(removal);
    }
  }

  private static void requireReadable(Location partition, AcidDirectory directory, TableKind kind)
      throws IOException {
    partition.requireNoEmptiedFile(directory, kind);
    OrcProperties properties = new OrcProperties(Map.of());
    for (DataFile file : directory.files()) {
      long length = partition.readableLength(file);
      if (length > 0 && kind == TableKind.FULL_ACID) {
        OrcInput.requireReadable(partition, file.path(), length, properties);
      } else if (length > 0) {
        FileMerger.requireReadable(partition, file);
      }
    }
  }
}
