package acidcompactor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.Stream;

/** One run of the command line, in this JVM. */
public record Cli(int status, String out, String err) {
  public static Cli run(Object... args) {
    return run(false, args);
  }

  private static Cli run(boolean terminal, Object[] args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console = new Console(new PrintWriter(out), new PrintWriter(err), terminal);
    int status =
        Main.execute(console, Stream.of(args).map(Object::toString).toArray(String[]::new));
    return new Cli(status, out.toString(), err.toString());
  }

  public Cli succeeds() {
    assertThat(status).as("exit status, with %s", err).isZero();
    return this;
  }

  /** One clear message, and no stack trace. */
  public Cli fails(int expected, Object... messageParts) {
    assertThat(status).as("exit status, with %s", err).isEqualTo(expected);
    assertThat(err)
        .contains(Stream.of(messageParts).map(Object::toString).toList())
        .doesNotContain("\tat ");
    return this;
  }

  public JsonObject json() {
    return JsonParser.parseString(succeeds().out).getAsJsonObject();
  }

  public List<String> lines() {
    return succeeds().out.lines().toList();
  }

  /** Runs it as if on a terminal. */
  public static Cli onTerminal(Object... args) {
    return run(true, args);
  }
}
