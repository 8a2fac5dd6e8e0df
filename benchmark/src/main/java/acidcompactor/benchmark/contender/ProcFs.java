package acidcompactor.benchmark.contender;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.OptionalLong;

/** What Linux knows about processes and Java does not. */
final class ProcFs {
  /** USER_HZ, which is 100 whatever the kernel's own tick. */
  private static final Duration TICK = Duration.ofMillis(10);

  /** Where cutime is in /proc/PID/stat, counting from the field after the command's name. */
  private static final int CHILDREN_USER_TIME = 13;

  private ProcFs() {}

  /** The most memory that a process has had resident; empty once it has exited. */
  static OptionalLong peakRssBytes(long pid) {
    try {
      return Files.readAllLines(Path.of("/proc/" + pid + "/status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
          .findFirst();
    } catch (IOException exited) {
      return OptionalLong.empty();
    }
  }

  /** What a process and its finished children have passed to write calls, logs included. */
  static long bytesWritten(long pid) throws IOException {
    return Files.readAllLines(Path.of("/proc/" + pid + "/io")).stream()
        .filter(line -> line.startsWith("wchar:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  static long bytesWrittenHere() throws IOException {
    return bytesWritten(ProcessHandle.current().pid());
  }

  static Duration cpu(long pid) throws IOException {
    return ProcessHandle.of(pid)
        .flatMap(process -> process.info().totalCpuDuration())
        .orElseThrow(() -> new IOException("Process " + pid + " is gone; see its log."));
  }

  /** User and system time of all the finished children of this process, and of theirs. */
  static Duration finishedChildrenCpu() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    return TICK.multipliedBy(
        Long.parseLong(fields[CHILDREN_USER_TIME])
            + Long.parseLong(fields[CHILDREN_USER_TIME + 1]));
  }
}
