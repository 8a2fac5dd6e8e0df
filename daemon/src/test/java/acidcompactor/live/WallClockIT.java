package acidcompactor.live;

import static acidcompactor.fake.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A daemon whose wall clock, and no other, libfaketime moves. */
class WallClockIT extends LiveHive {
  @TempDir Path folder;

  private Path setClock(String offset) throws IOException {
    Path next = Files.writeString(folder.resolve("next"), offset + "\n");
    return Files.move(next, folder.resolve("offset"), StandardCopyOption.ATOMIC_MOVE);
  }

  @Test
  void theLoopsGoOnAfterTheClockIsSetBack() throws Exception {
    createSmallTable();
    settings.put("hive.compactor.delta.num.threshold", "2");
    settings.put("acid.compactor.log.format", "json");
    Map<String, String> faked =
        Map.of(
            // The dynamic linker fills in $LIB.
            "LD_PRELOAD", "/usr/$LIB/faketime/libfaketimeMT.so.1",
            "FAKETIME_TIMESTAMP_FILE", setClock("+0").toString(),
            "FAKETIME_NO_CACHE", "1",
            "FAKETIME_DONT_FAKE_MONOTONIC", "1",
            // Or every timed wait in the JVM would end at once.
            "FAKETIME_FORCE_MONOTONIC_FIX", "0",
            // The launcher compares the times of files.
            "NO_FAKE_STAT", "1");

    try (Launched daemon = Launched.daemon(faked, settings, "--conf", sandbox.confDirectory())) {
      eventually("it is ready", () -> Http.get(daemon.port(), "/readyz").status() == 200);
      setClock("-1h");
      hive("insert into t values (4,'d')");

      eventually("it has queued and compacted", () -> daemon.log().contains("Published"));
      List<Long> logged =
          Pattern.compile("\"timestamp\":(\\d+)")
              .matcher(daemon.log())
              .results()
              .map(time -> Long.parseLong(time.group(1)))
              .toList();
      assertThat(logged.get(logged.size() - 1)).as("its clock").isLessThan(logged.get(0));
    }
  }
}
