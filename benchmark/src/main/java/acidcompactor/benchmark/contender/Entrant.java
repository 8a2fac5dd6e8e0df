package acidcompactor.benchmark.contender;

import acidcompactor.benchmark.workload.Workload;
import acidcompactor.sandbox.Cluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The contenders by name, in running order. To add one, add a constant. */
public enum Entrant {
  HIVE(
      "hive", "Hive 4.1's MapReduce compactor, local runner, warm JVM, 512 MB heap; or its worker"),
  WARM("warm", "acid-compactor in a warm JVM, 512 MB heap, `counts` verification"),
  FULL("warm-full", "the same with `full` verification"),
  CONFINED("confined", "acid-compactor in a warm JVM, 256 MB heap, `ulimit -n 256`"),
  COMMAND("cold", "the whole `dir compact` command, cold JVM, 512 MB heap"),
  COPY("copy", "copying the input files, with fsync");

  private final String label;
  private final String description;

  Entrant(String label, String description) {
    this.label = label;
    this.description = description;
  }

  public static Optional<Entrant> parse(String label) {
    return Stream.of(values()).filter(entrant -> entrant.label.equals(label)).findFirst();
  }

  public String label() {
    return label;
  }

  public String description() {
    return description;
  }

  /** Whether its figure on a workload says something that no other does. */
  public boolean enters(Workload workload) {
    return switch (this) {
      case HIVE, WARM -> workload.purpose() != Workload.Purpose.SCALE;
      case COPY ->
          workload.purpose() == Workload.Purpose.TARGET
              || workload.purpose() == Workload.Purpose.SHAPE;
      case COMMAND -> workload.purpose() == Workload.Purpose.TARGET;
      case FULL -> workload == Workload.APPEND || workload == Workload.MANY_DELTAS;
      case CONFINED ->
          workload.purpose() == Workload.Purpose.SCALE
              || workload == Workload.SCATTERED
              || workload == Workload.MANY_DELTAS;
    };
  }

  /** Readies the contender for one workload. It may keep files, such as logs, in {@code home}. */
  public Contender open(Workload workload, Path checkout, Path home) throws IOException {
    Contender contender = open(checkout, home);
    return workload.purpose() == Workload.Purpose.HDFS
        ? new OnHdfs(new Cluster(checkout, home.resolve("hdfs")), (WarmJvm) contender)
        : contender;
  }

  private Contender open(Path checkout, Path home) throws IOException {
    return switch (this) {
      case HIVE ->
          new WarmJvm(HiveCompaction.class, System.getProperty("java.class.path"), "", false, home);
      case WARM -> warm(checkout, "counts", false, home);
      case CONFINED -> warm(checkout, "counts", true, home);
      case FULL -> warm(checkout, "full", false, home);
      case COMMAND -> new ColdCommand(checkout, home);
      case COPY -> new FileCopy();
    };
  }

  private static Contender warm(Path checkout, String verification, boolean confined, Path home)
      throws IOException {
    String classPath =
        checkout.resolve("daemon/target/acid-compactor.jar")
            + File.pathSeparator
            + checkout.resolve("benchmark/target/benchmark.jar");
    return new WarmJvm(WarmCommand.class, classPath, verification, confined, home);
  }
}
