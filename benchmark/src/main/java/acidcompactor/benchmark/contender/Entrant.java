package acidcompactor.benchmark.contender;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The contenders by name, in running order. To add one, add a constant. */
public enum Entrant {
  HIVE("hive", "Hive 4.1's MapReduce compactor, local runner, warm JVM, 512 MB heap"),
  WARM("warm", "acid-compactor in a warm JVM, 512 MB heap, `counts` verification"),
  FULL("warm-full", "the same with `full` verification"),
  COMMAND("acid-compactor", "the whole `dir compact` command, cold JVM, 512 MB heap"),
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

  /** Readies the contender for one workload. It may keep files, such as logs, in {@code home}. */
  public Contender open(Path checkout, Path home) throws IOException {
    return switch (this) {
      case HIVE ->
          new WarmJvm(HiveCompaction.class, System.getProperty("java.class.path"), "", home);
      case WARM -> warm(checkout, "counts", home);
      case FULL -> warm(checkout, "full", home);
      case COMMAND -> new ColdCommand(checkout, home);
      case COPY -> new FileCopy();
    };
  }

  private static Contender warm(Path checkout, String verification, Path home) throws IOException {
    String classPath =
        checkout.resolve("daemon/target/acid-compactor.jar")
            + File.pathSeparator
            + checkout.resolve("benchmark/target/benchmark.jar");
    return new WarmJvm(WarmCommand.class, classPath, verification, home);
  }
}
