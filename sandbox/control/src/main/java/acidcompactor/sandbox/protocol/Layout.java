package acidcompactor.sandbox.protocol;

import java.nio.file.Path;

/** Where everything lives in a sandbox's state folder. */
public record Layout(Path root) {
  public Layout {
    root = root.toAbsolutePath().normalize();
  }

  public Path conf() {
    return root.resolve("conf");
  }

  public Path warehouse() {
    return root.resolve("warehouse");
  }

  public Path derby() {
    return root.resolve("derby");
  }

  /** Holds nothing that outlives one run; emptied at every start. */
  public Path scratch() {
    return root.resolve("scratch");
  }

  public Path log() {
    return root.resolve("logs/hive.log");
  }

  /** Exists only once the server is ready, and may outlive a killed one. */
  public Path endpoint() {
    return root.resolve("endpoint.properties");
  }

  /** Locked by the server for as long as it lives. */
  public Path serverLock() {
    return root.resolve("server.lock");
  }

  /** Locked by the controller for as long as it is starting a server. */
  public Path startLock() {
    return root.resolve("start.lock");
  }

  public Path hiveVersion() {
    return root.resolve("hive-version");
  }

  /** Names the link through which Hive reaches this folder, if it needs one. */
  public Path linkName() {
    return root.resolve("link-name");
  }

  public Path lastPort() {
    return root.resolve("thrift-port");
  }
}
