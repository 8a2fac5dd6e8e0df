package acidcompactor.torture;

import java.util.Optional;

/** How a write ends. */
enum Fate {
  COMMITS(""),
  FAILS_TO_COMPILE("no_such_column"),
  FAILS_IN_A_TASK("return code 2 "),
  /** Hive moves one branch at a time, and refuses the first that has several partitions. */
  FAILS_IN_ITS_MOVES("Number of dynamic partitions created"),
  ROLLS_BACK("");

  private final String error;

  Fate(String error) {
    this.error = error;
  }

  /** Part of the error that Hive must report. */
  Optional<String> error() {
    return Optional.of(error).filter(text -> !text.isEmpty());
  }
}
