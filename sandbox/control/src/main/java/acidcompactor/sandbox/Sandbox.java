package acidcompactor.sandbox;

import acidcompactor.sandbox.protocol.Endpoint;
import acidcompactor.sandbox.protocol.Layout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** A running Hive Metastore with Hive SQL beside it, on loopback, with its state in one folder. */
public final class Sandbox implements AutoCloseable {
  /**
   * What to start.
   *
   * @param checkout the project's root, below which the sandbox has been built
   * @param directory the state folder, which survives a stop
   * @param detached whether the sandbox outlives this process
   * @param settings extra entries for {@code hive-site.xml}, which win over the sandbox's own
   * @param timed whether Hive's speed will be measured, so that its peak counts and not its start
   */
  public record Options(
      Path checkout,
      Path directory,
      HiveVersion hive,
      boolean detached,
      Map<String, String> settings,
      boolean timed) {
    public Options {
      settings = Map.copyOf(settings);
    }

    public Options(
        Path checkout,
        Path directory,
        HiveVersion hive,
        boolean detached,
        Map<String, String> settings) {
      this(checkout, directory, hive, detached, settings, false);
    }
  }

  /** A setting: jars to add to Hive's class path. */
  public static final String EXTRA_JARS = "sandbox.classpath";

  private final Layout layout;
  private final Endpoint endpoint;

  private Sandbox(Layout layout, Endpoint endpoint) {
    this.layout = layout;
    this.endpoint = endpoint;
  }

  /** Starts a sandbox and waits until it is ready, telling {@code status} what it waits for. */
  public static Sandbox start(Options options, Consumer<String> status) throws IOException {
    Layout layout = new Layout(options.directory());
    return new Sandbox(layout, new Launcher(options, layout, status).launch());
  }

  /** The sandbox that is running in a state folder, if one is. */
  public static Optional<Sandbox> find(Path directory) {
    if (!Files.isDirectory(directory)) {
      return Optional.empty();
    }
    Layout layout = new Layout(directory);
    try {
      return Endpoint.read(layout.endpoint())
          .filter(endpoint -> ServerProcess.find(endpoint).isPresent())
          .map(endpoint -> new Sandbox(layout, endpoint));
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot read %s; run this as the user who started the sandbox."
              .formatted(layout.endpoint()),
          e);
    }
  }

  public String metastoreUri() {
    return SiteFiles.metastoreUri(endpoint.thriftPort());
  }

  /** Holds {@code hive-site.xml} and {@code acid-compactor-site.xml} for this sandbox. */
  public Path confDirectory() {
    return layout.conf();
  }

  /** The real folder. The metastore may know it by way of a link: see {@link PlainPath}. */
  public Path warehouse() {
    return layout.warehouse();
  }

  public Path directory() {
    return layout.root();
  }

  public long pid() {
    return endpoint.pid();
  }

  /** Opens a session of its own, which may run beside others. */
  public HiveSession connect() throws IOException {
    if (ServerProcess.find(endpoint).isEmpty()) {
      throw new IOException(
          "The sandbox in %s is not running; start it again.".formatted(layout.root()));
    }
    return HiveSession.open(endpoint, layout.log());
  }

  /** Stops the sandbox and waits until its process is gone. Does nothing if it already is. */
  public void stop() throws IOException {
    // Only if it was running: otherwise the scratch files may belong to a later start.
    if (ServerProcess.stop(endpoint)) {
      new StateFolder(layout).removeScratch();
      PlainPath.remove(layout);
    }
  }

  @Override
  public void close() throws IOException {
    stop();
  }
}
