package acidcompactor.torture;

import java.util.List;

/** A table and what happens to it. Any selection of its steps is a history too. */
record History(Shape shape, List<Step> steps) {
  History {
    steps = List.copyOf(steps);
  }
}
