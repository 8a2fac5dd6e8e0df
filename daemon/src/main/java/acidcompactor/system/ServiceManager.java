package acidcompactor.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLong;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends systemd's notifications, if it has asked for them. */
public final class ServiceManager {
  private static final Logger LOG = LoggerFactory.getLogger(ServiceManager.class);
  private static final int AF_UNIX = 1;
  private static final int SOCK_DGRAM = 2;
  private static final int MSG_DONTWAIT = 0x40;

  private final Map<String, String> environment;

  /** Java has no datagrams on Unix sockets. Public only because JNA implements it. */
  public interface Sockets extends Library {
    int socket(int domain, int type, int protocol);

    NativeLong sendto(
        int socket, byte[] data, NativeLong length, int flags, byte[] address, int addressLength);

    int close(int socket);
  }

  public ServiceManager(Map<String, String> environment) {
    this.environment = environment;
  }

  /** How often the watchdog wants to hear from us, with time to spare. */
  public Optional<Duration> watchdogInterval() {
    String ours = Long.toString(ProcessHandle.current().pid());
    return Optional.ofNullable(environment.get("WATCHDOG_USEC"))
        .filter(
            micros ->
                micros.matches("[1-9]\\d{0,15}")
                    && environment.getOrDefault("WATCHDOG_PID", ours).equals(ours))
        .map(micros -> Duration.ofMillis(Math.max(1, Long.parseLong(micros) / 3000)));
  }

  public void ready() {
    send("READY=1");
  }

  public void alive() {
    send("WATCHDOG=1");
  }

  public void status(String text) {
    send("STATUS=" + text.replaceAll("\\p{Cc}", " "));
  }

  public void stopping() {
    send("STOPPING=1");
  }

  private void send(String message) {
    String path = environment.getOrDefault("NOTIFY_SOCKET", "");
    if (path.isEmpty()) {
      return;
    }
    byte[] address = address(path);
    byte[] data = message.getBytes(UTF_8);
    try {
      Sockets libc = Native.load("c", Sockets.class);
      int socket = libc.socket(AF_UNIX, SOCK_DGRAM, 0);
      if (libc.sendto(
                  socket, data, new NativeLong(data.length), MSG_DONTWAIT, address, address.length)
              .longValue()
          < 0) {
        LOG.warn(
            "Cannot notify the service manager at {} (errno {}).", path, Native.getLastError());
      }
      libc.close(socket);
    } catch (LinkageError e) {
      LOG.warn(
          "Cannot notify the service manager ({}). Point jna.tmpdir at a folder that allows"
              + " execution.",
          e.getMessage());
    }
  }

  /** A {@code sockaddr_un}. An at sign starts a name in the abstract namespace. */
  static byte[] address(String path) {
    byte[] name = path.replaceFirst("^@", "\0").getBytes(UTF_8);
    return ByteBuffer.allocate(Short.BYTES + name.length)
        .order(ByteOrder.nativeOrder())
        .putShort((short) AF_UNIX)
        .put(name)
        .array();
  }
}
