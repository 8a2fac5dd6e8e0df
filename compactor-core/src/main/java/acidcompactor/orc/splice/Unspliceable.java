package acidcompactor.orc.splice;

import java.io.IOException;

/** The streams are not as the splicer expects. That alone does not make them damaged. */
public final class Unspliceable extends IOException {
  private static final long serialVersionUID = 1;

  public Unspliceable(String reason) {
    super(reason);
  }

  Unspliceable(String reason, Exception cause) {
    super(reason, cause);
  }
}
