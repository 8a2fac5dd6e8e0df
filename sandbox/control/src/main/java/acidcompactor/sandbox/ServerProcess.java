package acidcompactor.sandbox;

import acidcompactor.sandbox.protocol.Endpoint;
import acidcompactor.sandbox.protocol.Lifecycle;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Recognises and stops a server, which another process may have started. */
final class ServerProcess {
  private static final Duration GRACE = Duration.ofSeconds(15);
  private static final Duration REAPING = Duration.ofSeconds(3);
  private static final long POLL_MILLIS = 25;

  private ServerProcess() {}

  /** The JVM option that marks one start of one sandbox. */
  static String marker(String instance) {
    return "-D" + Lifecycle.INSTANCE_PROPERTY + "=" + instance;
  }

  /** A reused pid lacks the marker, and so does a zombie. */
  static Optional<ProcessHandle> find(Endpoint endpoint) {
    String marker = marker(endpoint.instance()) + " ";
    return ProcessHandle.of(endpoint.pid())
        .filter(process -> process.info().commandLine().orElse("").contains(marker));
  }

  /** Answers whether there was anything to stop. */
  static boolean stop(Endpoint endpoint) throws IOException {
    Optional<ProcessHandle> found = find(endpoint);
    if (found.isEmpty()) {
      return false;
    }
    ProcessHandle process = found.get();
    BooleanSupplier gone = () -> find(endpoint).isEmpty();
    process.destroy();
    if (!await(gone, GRACE)) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      if (!await(gone, GRACE)) {
        throw new IOException(
            "The sandbox did not stop; end process %d yourself.".formatted(endpoint.pid()));
      }
    }
    // Its files and ports close a moment later. Where nothing reaps orphans, it stays a zombie.
    await(() -> !process.isAlive(), REAPING);
    return true;
  }

  /** Polls, and answers whether the condition came true in time. */
  static boolean await(BooleanSupplier condition, Duration limit) throws InterruptedIOException {
    long started = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - started > limit.toNanos()) {
        return false;
      }
      try {
        Thread.sleep(POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while waiting for the sandbox.");
      }
    }
    return true;
  }
}
