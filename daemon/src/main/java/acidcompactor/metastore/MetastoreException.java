package acidcompactor.metastore;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A metastore call that failed. A change may or may not have been made. */
public final class MetastoreException extends IOException {
  private static final long serialVersionUID = 1L;

  private final boolean answered;

  /** With {@code answered}, the metastore itself reported the failure. */
  public MetastoreException(String message, boolean answered, @Nullable Throwable cause) {
    super(message, cause);
    this.answered = answered;
  }

  /** Whether the metastore could not be reached, or did not reply. */
  public boolean isOutage() {
    return !answered;
  }
}
