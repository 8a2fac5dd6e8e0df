package acidcompactor.metastore;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Who we are to the metastore.
 *
 * @param process the process id and, after a dot, the kernel and namespace in which it counts
 */
public record Identity(String user, String host, String process, String version) {
  /** How our agents' ids start. Never with a host name: a restarting HMS requeues such entries. */
  public static final String PREFIX = "acid-compactor";

  private static final Pattern AGENT = Pattern.compile(PREFIX + "@.*:(\\d{1,18})(\\.\\w+)-.*");

  public static Identity ofThisProcess() {
    String host;
    try {
      host = InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      host = "localhost";
    }
    String version = Identity.class.getPackage().getImplementationVersion();
    return new Identity(
        System.getProperty("user.name"),
        host,
        ProcessHandle.current().pid() + processSpace(),
        Objects.requireNonNullElse(version, "unpackaged"));
  }

  /** Containers may share a host name, and still not see each other's processes. */
  private static String processSpace() {
    try {
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id"));
      String namespace = Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString();
      // A hardened service manager may hide other users' processes.
      boolean seesAll = Files.exists(Path.of("/proc/1/stat"));
      return seesAll ? "." + Integer.toHexString((boot + namespace).hashCode()) : "";
    } catch (IOException notLinux) {
      return "";
    }
  }

  /** The id of one worker, leader or command. The metastore has room for 128 characters. */
  public String agent(String role) {
    return PREFIX
        + "@"
        + host.substring(0, Math.min(host.length(), 64))
        + ":"
        + process
        + "-"
        + role;
  }

  /** Whether an agent ran beside us, and its process has gone. */
  public boolean knowsToBeDead(String agent) {
    Matcher id = AGENT.matcher(agent);
    return id.matches()
        && process.endsWith(id.group(2))
        && ProcessHandle.of(Long.parseLong(id.group(1))).isEmpty();
  }

  public Identity as(String name) {
    return new Identity(name, host, process, version);
  }
}
