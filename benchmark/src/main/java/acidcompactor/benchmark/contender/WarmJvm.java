package acidcompactor.benchmark.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import acidcompactor.benchmark.workload.Workload;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A compactor that stays in one JVM of its own from run to run, as it would in a service. Its peak
 * resident size is that of the JVM's whole life so far.
 */
final class WarmJvm implements Contender {
  /** The part that runs in the other JVM. */
  interface Compaction {
    void run(Workload workload, Path table) throws IOException;
  }

  private static final String DONE = "done";

  private final Process jvm;
  private final Writer requests;
  private final BufferedReader replies;
  private final Path log;

  /** {@code main} must call {@link #serve}. */
  WarmJvm(Class<?> main, Path home) throws IOException {
    log = home.resolve("output.log");
    jvm =
        new ProcessBuilder(
                List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-Xmx512m",
                    "--add-opens=java.base/java.net=ALL-UNNAMED",
                    "--add-opens=java.base/java.nio=ALL-UNNAMED",
                    "-Duser.timezone=UTC",
                    "-Djava.io.tmpdir=" + home,
                    "-Dlog4j2.configurationFile=sandbox-log4j2.properties",
                    "-cp",
                    System.getProperty("java.class.path"),
                    main.getName()))
            .directory(home.toFile())
            .redirectError(log.toFile())
            .start();
    requests = jvm.outputWriter(UTF_8);
    replies = jvm.inputReader(UTF_8);
  }

  /** Runs a compaction for each request on standard input, until that ends. */
  static void serve(Compaction compaction) throws IOException {
    PrintStream replies = System.out;
    System.setOut(System.err);
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      String[] request = line.split(" ", 2);
      compaction.run(Workload.valueOf(request[0]), Path.of(request[1]));
      replies.println(DONE);
      replies.flush();
    }
  }

  @Override
  public Measurement run(Workload workload, Path table) throws IOException {
    Duration cpuBefore = cpu();
    long started = System.nanoTime();
    requests.write(workload.name() + " " + table + "\n");
    requests.flush();
    if (!DONE.equals(replies.readLine())) {
      throw new IOException("The compaction of %s failed; see %s.".formatted(table, log));
    }
    Duration wall = Duration.ofNanos(System.nanoTime() - started);
    return new Measurement(wall, cpu().minus(cpuBefore), ProcFs.peakRssBytes(jvm.pid()));
  }

  @Override
  public void close() {
    jvm.destroyForcibly().onExit().join();
  }

  private Duration cpu() throws IOException {
    return jvm.info()
        .totalCpuDuration()
        .orElseThrow(() -> new IOException("The contender's JVM is gone; see " + log + "."));
  }
}
