package acidcompactor.pool;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.model.Progress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskPoolTest {
  private static final int MIB = 1 << 20;

  private final AtomicInteger held = new AtomicInteger();
  private final AtomicInteger mostHeld = new AtomicInteger();

  private List<Step> steps(int count, int mebibytes, List<Integer> finished) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                Step.of(
                    (long) mebibytes * MIB,
                    () -> {
                      mostHeld.accumulateAndGet(held.addAndGet(mebibytes), Math::max);
                      LockSupport.parkNanos(1_000_000);
                      return () -> {
                        held.addAndGet(-mebibytes);
                        finished.add(i);
                      };
                    }))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"30, 100", "150, 150"})
  void manyWorkersWaitForTheBudgetAndOneThatExceedsItRunsAlone(int each, int most)
      throws Exception {
    TaskPool pool = new TaskPool(4, 100 * MIB);
    Callable<List<Integer>> worker =
        () -> {
          List<Integer> finished = new ArrayList<>();
          pool.reserveAndRun(steps(8, each, finished), Progress.NONE);
          return finished;
        };
    ExecutorService workers = Executors.newFixedThreadPool(16);
    for (Future<List<Integer>> done : workers.invokeAll(Collections.nCopies(16, worker))) {
      assertThat(done.get()).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
    }
    workers.shutdown();
    assertThat(mostHeld.get()).isBetween(each, most);
  }
}
