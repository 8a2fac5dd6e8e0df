package acidcompactor.simulation;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import acidcompactor.fake.Intercepted;
import acidcompactor.metastore.Metastore;
import acidcompactor.model.IdSet;
import acidcompactor.model.Txns;
import acidcompactor.testing.Folders;
import ch.qos.logback.classic.Level;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

/**
 * Spoils every step of a seeded history in turn, in every way. Each reader must get its own rows
 * throughout, and in the end the queue must be empty and the directory clean.
 */
class SimulationTest {
  private static final int HISTORIES = Integer.getInteger("simulation.histories", 1);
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

  private int play(long seed, Faults.Kind kind, int step, UnaryOperator<Metastore> view)
      throws IOException {
    Path directory = Files.createTempDirectory(root, "t");
    World world = new World(directory, seed, kind, step, view);
    try {
      world.play();
    } catch (AssertionError | IOException | RuntimeException e) {
      throw new AssertionError("seed " + seed + ", " + world.faults() + ": " + e.getMessage(), e);
    }
    Folders.delete(directory);
    return world.faults().steps();
  }

  /** An odd seed has a rename that is not atomic. */
  @Test
  void noFaultLosesARowBreaksAReaderOrLeavesGarbage() throws IOException {
    int played = 0;
    for (long seed = Long.getLong("simulation.seed", 1); played < HISTORIES; seed++) {
      int steps = play(seed, Faults.Kind.ERROR, -1, UnaryOperator.identity());
      for (int step = 0; step < steps; step++) {
        for (Faults.Kind kind : Faults.Kind.values()) {
          // A short run takes the kinds of fault in rotation.
          if (HISTORIES > 1 || step % Faults.Kind.values().length == kind.ordinal()) {
            play(seed, kind, step, UnaryOperator.identity());
            played++;
          }
        }
      }
    }
    System.out.println("Histories played: " + played);
  }

  @Test
  void aPlantedEarlyDeleteIsCaught() {
    UnaryOperator<Metastore> blindToReaders =
        real ->
            new Intercepted(
                real,
                (method, call) -> {
                  Object result = call.call();
                  return result instanceof Txns txns
                      ? new Txns(txns.highWatermark(), IdSet.EMPTY, txns.aborted())
                      : result;
                });

    assertThatThrownBy(() -> play(2, Faults.Kind.ERROR, -1, blindToReaders))
        .hasMessageContaining("a listed file");
  }
}
