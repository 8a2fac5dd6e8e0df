package acidcompactor.torture;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Drops steps from a history for as long as it still fails. */
final class Shrinker {
  private Shrinker() {}

  /** Returns the shortest failing history that it found in at most so many plays. */
  static <T> List<T> shrink(List<T> failing, Predicate<List<T>> fails, int maxPlays) {
    List<T> shortest = failing;
    int plays = 0;
    int next = failing.size() - 1;
    // From the end, and round again: a step may be needed only by one that is dropped later.
    for (int kept = 0; kept < shortest.size() && plays < maxPlays; plays++) {
      List<T> shorter = new ArrayList<>(shortest);
      shorter.remove(next);
      if (fails.test(shorter)) {
        shortest = shorter;
        kept = 0;
      } else {
        kept++;
      }
      next = (next == 0 ? shortest.size() : next) - 1;
    }
    return shortest;
  }
}
