package acidcompactor.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;

import acidcompactor.testing.Folders;
import ch.qos.logback.classic.Level;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.opentest4j.MultipleFailuresError;
import org.slf4j.LoggerFactory;

/**
 * Plays seeded histories, each as it is and then with one step or another spoilt. Each reader must
 * get its own rows throughout, and in the end the queue must be empty and the directories clean.
 *
 * <p>{@code -Dsimulation.seed=N -Dsimulation.histories=1} plays again what a seed has played.
 */
class SimulationTest {
  private static final int HISTORIES_OF_A_SEED = 1 + 2 * Faults.Kind.values().length;
  private static final int HISTORIES =
      Integer.getInteger("simulation.histories", 2 * Variant.values().length * HISTORIES_OF_A_SEED);
  private static final int TURNS_TO_CATCH_A_PLANT = 10;
  private static final ch.qos.logback.classic.Logger LOG =
      (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("acidcompactor");

  private final Level level = LOG.getLevel();

  @TempDir Path root;

  @BeforeEach
  void silenceTheDaemons() {
    LOG.setLevel(Level.OFF);
  }

  @AfterEach
  void restoreLogging() {
    LOG.setLevel(level);
  }

  /** Returns the names of the steps that could have been spoilt. */
  private List<String> play(long seed, Faults.Kind kind, int step, Optional<Plant> plant) {
    try {
      Path directory = Files.createTempDirectory(root, "t");
      World world = new World(directory, seed, kind, step, plant);
      try {
        world.play();
      } catch (AssertionError | IOException | RuntimeException e) {
        throw new AssertionError(
            "seed %d (%s), %s: %s"
                .formatted(seed, Variant.of(seed), world.faults(), e.getMessage()),
            e);
      }
      Folders.delete(directory);
      return world.faults().steps();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private List<String> playUnspoilt(long seed) {
    return play(seed, Faults.Kind.ERROR, -1, Optional.empty());
  }

  /** Most steps only read. Each sort of step is as likely here as any other, however rare. */
  private static List<Integer> sample(List<String> steps, Random random) {
    Map<String, List<Integer>> sorts = new TreeMap<>();
    for (int step = 0; step < steps.size(); step++) {
      sorts.computeIfAbsent(Faults.sortOf(steps.get(step)), sort -> new ArrayList<>()).add(step);
    }
    List<List<Integer>> shuffled = new ArrayList<>(sorts.values());
    Collections.shuffle(shuffled, random);
    return shuffled.stream()
        .limit(HISTORIES_OF_A_SEED - 1)
        .map(alike -> alike.get(random.nextInt(alike.size())))
        .toList();
  }

  private void spoil(long seed) {
    Random random = new Random(new SplittableRandom(~seed).nextLong());
    List<Integer> steps = sample(playUnspoilt(seed), random);
    Faults.Kind[] kinds = Faults.Kind.values();
    for (int i = 0; i < steps.size(); i++) {
      play(seed, kinds[i % kinds.length], steps.get(i), Optional.empty());
    }
  }

  @Test
  void noFaultLosesARowBreaksAReaderOrLeavesGarbage() {
    long first = Long.getLong("simulation.seed", 0);
    int seeds = (HISTORIES + HISTORIES_OF_A_SEED - 1) / HISTORIES_OF_A_SEED;
    List<Throwable> failures =
        LongStream.range(first, first + seeds)
            .parallel()
            .mapToObj(seed -> catchThrowable(() -> spoil(seed)))
            .filter(Objects::nonNull)
            .toList();
    if (!failures.isEmpty()) {
      throw new MultipleFailuresError("Of " + seeds + " seeds", failures);
    }
    System.out.println("Histories played: " + seeds * HISTORIES_OF_A_SEED);
  }

  @ParameterizedTest
  @EnumSource
  void aPlantedFaultIsCaught(Plant plant) {
    Faults.Kind kind = Faults.Kind.PAUSE_AND_CRASH;
    for (int turn = 0; turn < TURNS_TO_CATCH_A_PLANT; turn++) {
      long seed = plant.variant.seedOfTurn(turn);
      int step =
          plant
              .pauseAt()
              .map(sort -> playUnspoilt(seed).stream().map(Faults::sortOf).toList().indexOf(sort))
              .orElse(-1);
      Throwable caught = catchThrowable(() -> play(seed, kind, step, Optional.of(plant)));
      if (caught != null) {
        assertThat(caught).hasMessageContaining(plant.symptom);
        // Without the plant, the same history passes.
        play(seed, kind, step, Optional.empty());
        return;
      }
    }
    fail("No history has caught " + plant);
  }
}
