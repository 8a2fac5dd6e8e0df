package acidcompactor.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import acidcompactor.model.CompactionException;
import acidcompactor.model.CompactionType;
import acidcompactor.model.Progress;
import acidcompactor.model.Verification;
import acidcompactor.pool.TaskPool;
import acidcompactor.pool.Throttle;
import acidcompactor.testing.OrcFiles;
import acidcompactor.testing.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limit on bytes a second, by a clock that only waiting moves. */
class ThrottleTest {
  private static final long LIMIT = 1000;

  @TempDir Path table;
  private final AtomicLong nanos = new AtomicLong();
  private final Throttle throttle = new Throttle(() -> LIMIT, nanos::get, nanos::addAndGet);

  @Test
  void aCompactionWaitsForWhatItReadsAndWrites() throws IOException {
    List<OrcFiles.Row> rows = new ArrayList<>();
    for (int write = 1; write <= 2; write++) {
      rows.addAll(OrcFiles.inserts(write, 5000));
      new OrcFiles(5000, Map.of("orc.compress", "NONE"))
          .writeEvents(
              table.resolve("delta_%07d_%1$07d_0000/bucket_00000".formatted(write)),
              OrcFiles.inserts(write, 5000));
    }

    Compacted result =
        Tables.open(table, Map.of("orc.compress", "NONE"))
            .compact(
                new Compactor(TaskPool.WITHOUT_HELP, throttle),
                CompactionType.MAJOR,
                Verification.COUNTS,
                false)
            .compacted();

    assertThat(Tables.rows(Tables.open(table, Map.of()))).isEqualTo(Tables.lines(rows));
    long bytes = result.bytesIn() + result.bytesOut();
    // Small files are read for their footers too, and the output is read back.
    assertThat(TimeUnit.NANOSECONDS.toSeconds(nanos.get()) * LIMIT).isBetween(bytes, 3 * bytes);
  }

  @Test
  void idleTimeEarnsNoBurst() throws IOException {
    nanos.set(TimeUnit.HOURS.toNanos(1));
    for (int i = 0; i < 4; i++) {
      throttle.pass(LIMIT, Progress.NONE);
    }
    assertThat(Duration.ofNanos(nanos.get())).isEqualTo(Duration.ofHours(1).plusSeconds(3));
  }

  @Test
  void aWaitCanBeCancelled() throws IOException {
    throttle.pass(1000 * LIMIT, Progress.NONE);
    Progress stopped =
        bytes -> {
          throw new CompactionException(CompactionException.Code.CANCELLED, "Stopped.");
        };
    assertThatThrownBy(() -> throttle.pass(1, stopped)).hasMessage("Stopped.");
    assertThat(nanos.get()).isZero();
  }
}
