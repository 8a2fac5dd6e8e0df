package acidcompactor.schedule;

import static acidcompactor.fake.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static final Duration INTERVAL = Duration.ofMillis(20);

  private final AtomicInteger passes = new AtomicInteger();

  private static Schedule.Task task(Runnable pass) {
    return new Schedule.Task("task", INTERVAL, pass);
  }

  @Test
  void aPassThatThrowsDoesNotEndItsTask() throws Exception {
    Runnable failing =
        () -> {
          if (passes.incrementAndGet() == 1) {
            throw new StackOverflowError();
          }
        };
    Schedule schedule = new Schedule(List.of(task(failing)));
    try (schedule) {
      eventually("it has run again", () -> passes.get() > 1);
    }
  }

  @Test
  void anOverrunHoldsUpNoOtherTaskAndIsNotMadeUpFor() throws Exception {
    CompletableFuture<Long> released = new CompletableFuture<>();
    List<Long> starts = new CopyOnWriteArrayList<>();
    Runnable slow =
        () -> {
          starts.add(System.nanoTime());
          released.join();
        };
    Schedule schedule = new Schedule(List.of(task(slow), task(passes::incrementAndGet)));
    try (schedule) {
      eventually("the other task has gone on", () -> !starts.isEmpty() && passes.get() > 20);
      assertThat(starts).hasSize(1);
      released.complete(System.nanoTime());
      eventually("more passes have followed", () -> starts.size() > 5);
    }

    assertThat(Duration.ofNanos(starts.get(5) - released.join()))
        .isGreaterThanOrEqualTo(INTERVAL.multipliedBy(4));
  }

  @Test
  void closingLetsAPassFinishAndStartsNoOther() throws Exception {
    CompletableFuture<Thread> running = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    Runnable slow =
        () -> {
          running.complete(Thread.currentThread());
          released.join();
          passes.addAndGet(Thread.interrupted() ? -1 : 1);
        };
    Schedule schedule = new Schedule(List.of(task(slow)));
    Thread thread = running.join();

    schedule.close();
    released.complete(null);

    eventually("its thread has ended", () -> !thread.isAlive());
    assertThat(passes).hasValue(1);
  }
}
