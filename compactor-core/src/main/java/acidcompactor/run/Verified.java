package acidcompactor.run;

import acidcompactor.storage.Staging;
import java.io.IOException;

/** Staged outputs that have passed verification. Nothing else can be published. */
public final class Verified implements AutoCloseable {
  private final Staging staging;
  private final Compacted result;

  Verified(Staging staging, Compacted result) {
    this.staging = staging;
    this.result = result;
  }

  public Compacted publish() throws IOException {
    staging.publish(result.outputs());
    return result;
  }

  /** Removes whatever was not published. */
  @Override
  public void close() {
    staging.close();
  }
}
