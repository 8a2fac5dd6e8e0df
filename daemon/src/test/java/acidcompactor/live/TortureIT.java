package acidcompactor.live;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import acidcompactor.fake.Intercepted;
import acidcompactor.metastore.Identity;
import acidcompactor.metastore.Metastore;
import acidcompactor.sandbox.HiveVersion;
import acidcompactor.service.Role;
import acidcompactor.service.Services;
import acidcompactor.service.daemon.Daemon;
import acidcompactor.torture.Torture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Random histories on real Hive. This is the only part of that test that touches the product. */
class TortureIT extends LiveHive {
  // On Hive 4.1, seeds 117 and 122 lose rows if cleaning one partition lets HMS forget a MERGE that
  // failed half way. After a change to the generator, choose seeds that still do.
  private static final long FIRST_SEED = Long.getLong("torture.seed", 117);
  private static final int HISTORIES = Integer.getInteger("torture.histories", 7);
  private static final Duration TIME_TO_PLAY_AND_SHRINK = Duration.ofMinutes(15);

  /** Above the highest that Linux issues. */
  private static final String NO_PROCESS = "99999999";

  private Torture torture;

  private HiveVersion version() {
    return getClass().getAnnotation(Against.class).hive();
  }

  /** Hive 4's stock metastore would not let a plain table be converted. */
  @Override
  Map<String, String> hiveSettings() {
    return version() == HiveVersion.HIVE_3_1 ? super.hiveSettings() : Map.of();
  }

  @TestFactory
  Stream<DynamicTest> keepsEveryRowAndLeavesNothingBehind() throws IOException {
    torture = new Torture(sandbox, version(), this::pass);
    return LongStream.range(FIRST_SEED, FIRST_SEED + HISTORIES)
        .mapToObj(
            seed ->
                dynamicTest(
                    "seed " + seed,
                    () ->
                        assertTimeoutPreemptively(
                            TIME_TO_PLAY_AND_SHRINK, () -> torture.play(seed), "seed " + seed)));
  }

  @AfterEach
  void writeTotals() throws IOException {
    torture.close();
    Files.writeString(
        Path.of("target", "torture-" + version().label() + ".txt"),
        "Hive %s, from seed %d: %s%n".formatted(version().label(), FIRST_SEED, torture.totals()));
  }

  private int pass(List<String> names, Map<String, String> overrides, Runnable beforeStep)
      throws IOException {
    settings.putAll(overrides);
    fault = (operation, path) -> beforeStep.run();
    Set<Role> roles =
        names.stream().map(name -> Role.valueOf(name.toUpperCase(Locale.ROOT))).collect(toSet());
    try (Daemon daemon = new Daemon(asAnotherProcess(services(watched(beforeStep))), roles)) {
      return daemon.runOnce();
    }
  }

  /** Under this JVM's process id, a killed daemon would seem alive until its lease ran out. */
  private static Services asAnotherProcess(Services ours) {
    Identity we = ours.identity();
    String process = we.process().replaceFirst("\\d+", NO_PROCESS);
    return new Services(
        ours.metastore(),
        ours.fileSystems(),
        ours.config(),
        ours.clock(),
        ours.steadyClock(),
        ours.metrics(),
        new Identity(we.user(), we.host(), process, we.version()));
  }

  private Metastore watched(Runnable beforeStep) {
    return new Intercepted(
        metastore,
        (method, call) -> {
          beforeStep.run();
          return call.call();
        });
  }
}
