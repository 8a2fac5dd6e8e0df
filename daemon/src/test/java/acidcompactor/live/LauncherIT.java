package acidcompactor.live;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.cli.Cli;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LauncherIT {
  @TempDir Path state;

  private static List<String> processesMentioning(String text) {
    return ProcessHandle.allProcesses()
        .flatMap(process -> process.info().commandLine().stream())
        .filter(line -> line.contains(text))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"4.1", "3.1"})
  void theDemoEndsWithTheSameThirteenRowsAndLeavesNothingBehind(String hive) throws Exception {
    String output;
    try (Launched demo =
        Launched.start(
            Map.of("ACID_COMPACTOR_OPTS", "-Djava.io.tmpdir=" + state), "demo", "--hive", hive)) {
      output = demo.succeeds();
    }

    assertThat(output)
        .containsSubsequence(
            "delta_0000015_0000015_0000",
            "15 deltas; the threshold is 10",
            "succeeded",
            hive.equals("3.1") ? "base_0000015" : "base_0000015_v",
            "12\t12\n13\t15\n",
            "the same 13 rows");
    assertThat(processesMentioning(state.toString())).isEmpty();
    assertThat(state).isEmptyDirectory();
  }

  @Test
  void theSandboxStartsAnswersAndStops() throws Exception {
    try {
      assertThat(Launched.run("sandbox", "start", "--dir", state)).contains("thrift://127.0.0.1:");
      assertThat(processesMentioning(state.toString())).isNotEmpty();
      assertThat(Launched.run("sandbox", "sql", "select 6 * 7", "--dir", state)).isEqualTo("42\n");
      Cli.run("sandbox", "sql", "select * from absent", "--dir", state).fails(1, "absent");
    } finally {
      Launched.run("sandbox", "stop", "--dir", state);
    }
    assertThat(processesMentioning(state.toString())).isEmpty();
  }
}
