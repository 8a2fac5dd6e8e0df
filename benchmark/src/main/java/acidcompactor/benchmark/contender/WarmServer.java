package acidcompactor.benchmark.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;

/** The inside of a {@link WarmJvm}. It uses the JDK alone, so it runs on any class path. */
final class WarmServer {
  static final String DONE = "done";

  interface Compaction {
    void run(String workload, String type, String table) throws Exception;
  }

  private WarmServer() {}

  /** Runs one compaction for each line of standard input. */
  static void serve(Compaction compaction) throws Exception {
    PrintStream replies = System.out;
    System.setOut(System.err);
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      String[] request = line.split(" ", 3);
      compaction.run(request[0], request[1], request[2]);
      replies.println(DONE);
      replies.flush();
    }
  }
}
