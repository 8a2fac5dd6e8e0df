package acidcompactor.metastore;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Objects;

/** Who we are to the metastore. */
public record Identity(String user, String host, String version) {
  /** How our workers' ids start. Never with a host name: a restarting HMS requeues such entries. */
  public static final String PREFIX = "acid-compactor@";

  public static Identity ofThisProcess() {
    String host;
    try {
      host = InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      host = "localhost";
    }
    String version = Identity.class.getPackage().getImplementationVersion();
    return new Identity(
        System.getProperty("user.name"), host, Objects.requireNonNullElse(version, "unpackaged"));
  }

  /** The id of one worker, initiator or command. The metastore has room for 128 characters. */
  public String agent(String role) {
    String shortHost = host.substring(0, Math.min(host.length(), 64));
    return PREFIX + shortHost + ":" + ProcessHandle.current().pid() + "-" + role;
  }
}
