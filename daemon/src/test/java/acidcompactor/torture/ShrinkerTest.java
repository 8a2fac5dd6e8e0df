package acidcompactor.torture;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ShrinkerTest {
  private static final List<Integer> TEN = IntStream.range(0, 10).boxed().toList();

  @Test
  void keepsOnlyTheStepsThatTheFailureNeedsInTheirOrder() {
    assertThat(Shrinker.shrink(TEN, steps -> steps.containsAll(List.of(9, 0, 4)), 100))
        .containsExactly(0, 4, 9);
  }

  @Test
  void dropsAStepThatOnlyADroppedOneNeeded() {
    assertThat(
            Shrinker.shrink(
                TEN, steps -> steps.contains(5) && (steps.contains(8) || !steps.contains(2)), 100))
        .containsExactly(5);
  }

  @Test
  void leavesNothingIfEveryHistoryFails() {
    assertThat(Shrinker.shrink(TEN, steps -> true, 100)).isEmpty();
  }

  @Test
  void triesEachStepOnceIfNoneCanGo() {
    AtomicInteger plays = new AtomicInteger();

    assertThat(Shrinker.shrink(TEN, steps -> plays.incrementAndGet() < 0, 100)).isEqualTo(TEN);
    assertThat(plays).hasValue(10);
  }

  @Test
  void stopsWhenItsPlaysAreUsedUp() {
    assertThat(Shrinker.shrink(TEN, steps -> true, 3)).containsExactly(0, 1, 2, 3, 4, 5, 6);
  }
}
