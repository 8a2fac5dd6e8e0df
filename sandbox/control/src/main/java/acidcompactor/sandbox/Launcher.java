package acidcompactor.sandbox;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import acidcompactor.sandbox.protocol.Endpoint;
import acidcompactor.sandbox.protocol.Layout;
import acidcompactor.sandbox.protocol.Lifecycle;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** One start of a sandbox, from checking its folder to a server that answers. */
final class Launcher {
  private static final int PORT_ATTEMPTS = 5;
  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final Duration LAST_SERVER_LIMIT = Duration.ofSeconds(15);

  private final Sandbox.Options options;
  private final Layout layout;
  private final StateFolder folder;
  private final Consumer<String> status;

  Launcher(Sandbox.Options options, Layout layout, Consumer<String> status) {
    this.options = options;
    this.layout = layout;
    this.folder = new StateFolder(layout);
    this.status = status;
  }

  Endpoint launch() throws IOException {
    Installation built =
        Installation.locate(options.checkout(), options.hive())
            .with(options.settings().getOrDefault(Sandbox.EXTRA_JARS, ""));
    folder.refuseForeignFiles();
    try (FileChannel startLock = openStartLock()) {
      if (!tryLock(startLock)) {
        throw new IOException(
            "A sandbox is already starting in %s; wait for it.".formatted(layout.root()));
      }
      refuseIfRunning();
      folder.claimFor(options.hive());
      // The metastore cannot be handed a bound socket, so a free port may be gone when it binds.
      for (int attempt = 0; attempt < PORT_ATTEMPTS; attempt++) {
        Optional<Endpoint> endpoint = attempt(built, folder.choosePort());
        if (endpoint.isPresent()) {
          return endpoint.get();
        }
      }
      throw new IOException(
          "Other programs took every port that the sandbox chose; see %s and try again."
              .formatted(layout.log()));
    }
  }

  private FileChannel openStartLock() throws IOException {
    try {
      Files.createDirectories(layout.root());
      return FileChannel.open(layout.startLock(), CREATE, WRITE);
    } catch (FileSystemException e) {
      throw new IOException(
          "Cannot write to %s; choose a folder that you may write to.".formatted(layout.root()), e);
    }
  }

  private void refuseIfRunning() throws IOException {
    Optional<Sandbox> running = Sandbox.find(layout.root());
    if (running.isPresent()) {
      throw new IOException(
          "A sandbox is already running in %s (process %d); use it or stop it first."
              .formatted(layout.root(), running.get().pid()));
    }
    // A server whose parent died while it was starting has no endpoint, and is on its way out.
    try (FileChannel serverLock = FileChannel.open(layout.serverLock(), CREATE, WRITE)) {
      if (!ServerProcess.await(() -> isFree(serverLock), LAST_SERVER_LIMIT)) {
        throw new IOException(
            "Another process holds %s; stop it first.".formatted(layout.serverLock()));
      }
    }
  }

  /** Empty if the port was taken. */
  private Optional<Endpoint> attempt(Installation built, int port) throws IOException {
    folder.reset();
    SiteFiles.write(layout, PlainPath.establish(layout), port, options);
    status.accept(
        "waiting for Hive %s to %s"
            .formatted(
                options.hive().label(),
                Files.exists(layout.derby()) ? "start" : "create its metastore and start"));
    Process server =
        ServerCommand.prepare(built, layout, UUID.randomUUID().toString(), port, options.timed())
            .start();
    try {
      Optional<Endpoint> endpoint = awaitReady(server);
      if (endpoint.isPresent()) {
        folder.rememberPort(port);
        if (options.detached()) {
          try (OutputStream lifeline = server.getOutputStream()) {
            lifeline.write(Lifecycle.DETACH);
          }
        }
      }
      return endpoint;
    } catch (IOException | RuntimeException e) {
      server.destroyForcibly().onExit().join();
      throw e;
    }
  }

  private Optional<Endpoint> awaitReady(Process server) throws IOException {
    ServerProcess.await(() -> !server.isAlive() || Files.exists(layout.endpoint()), START_LIMIT);
    if (server.isAlive()) {
      Optional<Endpoint> endpoint = Endpoint.read(layout.endpoint());
      if (endpoint.isEmpty()) {
        throw new IOException(
            "The sandbox was not ready after %d minutes; see %s."
                .formatted(START_LIMIT.toMinutes(), layout.log()));
      }
      return endpoint;
    }
    if (server.exitValue() == Lifecycle.PORT_TAKEN) {
      return Optional.empty();
    }
    throw new IOException(
        "The sandbox exited with status %d while starting; see %s."
            .formatted(server.exitValue(), layout.log()));
  }

  private static boolean isFree(FileChannel lock) {
    try {
      return tryLock(lock);
    } catch (IOException e) {
      return false;
    }
  }

  /** The lock lasts until the channel closes. */
  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException heldInThisJvm) {
      return false;
    }
  }
}
