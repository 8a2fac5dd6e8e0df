package acidcompactor.benchmark.contender;

import acidcompactor.benchmark.workload.FileTrees;
import acidcompactor.benchmark.workload.Workload;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.OptionalLong;

/** The yardstick: reads every input and writes it durably, without looking inside. */
final class FileCopy implements Contender {
  @Override
  public Measurement run(Workload workload, Path table) throws IOException {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long cpuBefore = threads.getCurrentThreadCpuTime();
    long written = ProcFs.bytesWrittenHere();
    long started = System.nanoTime();
    FileTrees.mirror(table, result(table), FileCopy::copyDurably);
    return new Measurement(
        Duration.ofNanos(System.nanoTime() - started),
        Duration.ofNanos(threads.getCurrentThreadCpuTime() - cpuBefore),
        ProcFs.bytesWrittenHere() - written,
        OptionalLong.empty());
  }

  @Override
  public Path result(Path table) {
    return table.resolveSibling("copy");
  }

  @Override
  public boolean compacts() {
    return false;
  }

  private static void copyDurably(Path source, Path target) throws IOException {
    Files.copy(source, target);
    try (FileChannel copy = FileChannel.open(target, StandardOpenOption.WRITE)) {
      copy.force(true);
    }
  }
}
