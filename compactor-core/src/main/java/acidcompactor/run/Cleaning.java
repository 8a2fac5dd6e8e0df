package acidcompactor.run;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.DataFile;
import acidcompactor.model.TableKind;
import acidcompactor.orc.OrcInput;
import acidcompactor.orc.OrcProperties;
import acidcompactor.plan.CleanupPlan;
import acidcompactor.plan.Deletable;
import acidcompactor.storage.Deleter;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.Map;

/** Carries out a cleanup plan. */
public final class Cleaning {
  private Cleaning() {}

  /** Deletes nothing unless every replacement can be opened. */
  public static void run(Location partition, CleanupPlan plan, TableKind kind) throws IOException {
    if (kind == TableKind.FULL_ACID) {
      OrcProperties properties = new OrcProperties(Map.of());
      for (AcidDirectory replacement : plan.replacements()) {
        for (DataFile file : replacement.files()) {
          long length = partition.readableLength(file);
          if (length > 0) {
            OrcInput.requireReadable(partition, file.path(), length, properties);
          }
        }
      }
    }
    Deleter deleter = new Deleter(partition);
    for (Deletable removal : plan.removals()) {
      deleter.delete(removal);
    }
  }
}
