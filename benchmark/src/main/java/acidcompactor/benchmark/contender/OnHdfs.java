package acidcompactor.benchmark.contender;

import acidcompactor.benchmark.workload.Workload;
import acidcompactor.sandbox.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;

/** Has a contender work on a copy in HDFS, and brings its output back to be checked. */
final class OnHdfs implements Contender {
  private final Cluster cluster;
  private final WarmJvm jvm;
  private String remote = "";

  OnHdfs(Cluster cluster, WarmJvm jvm) {
    this.cluster = cluster;
    this.jvm = jvm;
  }

  @Override
  public Measurement run(Workload workload, Path table) throws IOException {
    // Uploaded once, but never under the same name twice.
    String fresh = cluster.uri() + "/" + UUID.randomUUID();
    if (remote.isEmpty()) {
      cluster.run("-put", "-d", "-t", "4", table.toUri(), fresh);
    } else {
      cluster.run("-mv", remote, fresh);
    }
    remote = fresh;
    Measurement cost = jvm.run(workload, remote);
    String output = remote + "/base_%07d*".formatted(highestWriteId(table));
    cluster.run("-get", output, table.toUri());
    // Hive also leaves the deltas of its preliminary minor compactions, which would speed up its
    // next run.
    cluster.run("-rm", "-r", "-f", "-skipTrash", output, remote + "/delta_*_v*");
    return cost;
  }

  private static long highestWriteId(Path table) throws IOException {
    try (Stream<Path> children = Files.list(table)) {
      return children
          .mapToLong(child -> HiveCompaction.writeIdIn(child.getFileName().toString()))
          .max()
          .orElseThrow();
    }
  }

  @Override
  public boolean staysWarm() {
    return true;
  }

  @Override
  public void close() throws IOException {
    try (cluster) {
      jvm.close();
    }
  }
}
