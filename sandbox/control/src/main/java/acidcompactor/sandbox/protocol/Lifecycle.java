package acidcompactor.sandbox.protocol;

/** The signals that pass between the server process and the one that starts it. */
public final class Lifecycle {
  /** Exit status: someone else bound the Thrift port first, so another is worth a try. */
  public static final int PORT_TAKEN = 75;

  /** Sent on standard input. Until it arrives, the end of that stream stops the server. */
  public static final int DETACH = 'D';

  /** A system property, unique to each start, by which the process is told from a reused pid. */
  public static final String INSTANCE_PROPERTY = "sandbox.instance";

  /** A key of the site file: the port on which Derby is to listen, if on any. */
  public static final String DERBY_PORT = "sandbox.derby.port";

  private Lifecycle() {}
}
