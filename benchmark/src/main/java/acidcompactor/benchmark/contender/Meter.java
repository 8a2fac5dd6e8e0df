package acidcompactor.benchmark.contender;

import java.io.IOException;
import java.time.Duration;
import java.util.List;

/**
 * Measures running processes from its creation on. Peak memory is that of the first's whole life.
 */
public final class Meter {
  private final List<Long> processes;
  private final Measurement start;

  public Meter(List<Long> processes) throws IOException {
    this.processes = processes;
    this.start = now();
  }

  private Measurement now() throws IOException {
    Duration cpu = Duration.ZERO;
    long written = 0;
    for (long pid : processes) {
      cpu = cpu.plus(ProcFs.cpu(pid));
      written += ProcFs.bytesWritten(pid);
    }
    return new Measurement(
        Duration.ofNanos(System.nanoTime()), cpu, written, ProcFs.peakRssBytes(processes.get(0)));
  }

  public Measurement stop() throws IOException {
    Measurement end = now();
    return new Measurement(
        end.wall().minus(start.wall()),
        end.cpu().minus(start.cpu()),
        end.bytesWritten() - start.bytesWritten(),
        end.peakRssBytes());
  }
}
