package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The launcher, run as an operator runs it. */
record Launched(Process process, Path output) implements AutoCloseable {
  static Launched start(Map<String, String> environment, Object... args) throws IOException {
    Path output = Files.createTempFile(Path.of("target"), "launched", ".log");
    ProcessBuilder builder = new ProcessBuilder(LiveHive.ROOT.resolve("acid-compactor").toString());
    Stream.of(args).forEach(arg -> builder.command().add(arg.toString()));
    builder.environment().putAll(environment);
    return new Launched(
        builder.redirectErrorStream(true).redirectOutput(output.toFile()).start(), output);
  }

  static Launched daemon(
      Map<String, String> environment, Map<String, String> settings, Object... args)
      throws IOException {
    List<Object> all = new ArrayList<>(List.of("run"));
    all.addAll(List.of(args));
    settings.forEach((key, value) -> all.add("--set=" + key + "=" + value));
    return start(environment, all.toArray());
  }

  /** Runs a command that must succeed, and returns what it printed. */
  static String run(Object... args) throws Exception {
    try (Launched command = start(Map.of(), args)) {
      return command.succeeds();
    }
  }

  String succeeds() throws Exception {
    assertThat(process.waitFor(5, TimeUnit.MINUTES)).as(log()).isTrue();
    assertThat(process.exitValue()).as(log()).isZero();
    return log();
  }

  String log() throws IOException {
    return Files.readString(output);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
