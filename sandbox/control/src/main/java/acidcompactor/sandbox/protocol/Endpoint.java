package acidcompactor.sandbox.protocol;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Properties;

/** How to reach a ready server. The token lets its holder run SQL, so the file is owner-only. */
public record Endpoint(long pid, String instance, int thriftPort, int sqlPort, String token) {
  /** The only address on which the sandbox listens. */
  public static final String HOST = "127.0.0.1";

  /** {@link #HOST}, even in a JVM that prefers IPv6. */
  public static InetAddress address() throws IOException {
    return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
  }

  /** Empty if the file is absent, or is what a power cut left of one. */
  public static Optional<Endpoint> read(Path file) throws IOException {
    Properties values = new Properties();
    try (InputStream in = Files.newInputStream(file)) {
      values.load(in);
      return Optional.of(
          new Endpoint(
              Long.parseLong(values.getProperty("pid", "")),
              values.getProperty("instance", ""),
              Integer.parseInt(values.getProperty("thrift.port", "")),
              Integer.parseInt(values.getProperty("sql.port", "")),
              values.getProperty("token", "")));
    } catch (NoSuchFileException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  public void write(Path file) throws IOException {
    Properties values = new Properties();
    values.setProperty("pid", Long.toString(pid));
    values.setProperty("instance", instance);
    values.setProperty("thrift.port", Integer.toString(thriftPort));
    values.setProperty("sql.port", Integer.toString(sqlPort));
    values.setProperty("token", token);
    Path partial = file.resolveSibling(file.getFileName() + ".partial");
    Files.deleteIfExists(partial);
    Files.createFile(
        partial,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    try (OutputStream out = Files.newOutputStream(partial)) {
      values.store(out, null);
    }
    Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public String toString() {
    return "Endpoint[pid=%d, thriftPort=%d, sqlPort=%d]".formatted(pid, thriftPort, sqlPort);
  }
}
