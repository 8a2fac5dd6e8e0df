package acidcompactor.fake;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;

/** Waiting for other threads and processes. */
public final class Patience {
  private Patience() {}

  /** What is waited for. */
  public interface Condition {
    boolean holds() throws Exception;
  }

  public static void eventually(String what, Condition condition) throws Exception {
    long deadline = System.nanoTime() + Duration.ofSeconds(90).toNanos();
    while (!condition.holds()) {
      assertThat(System.nanoTime()).as("waiting until " + what).isLessThan(deadline);
      Thread.sleep(100);
    }
  }
}
