package acidcompactor.service;

import acidcompactor.config.Config;
import acidcompactor.config.Settings;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** How much a daemon takes upon itself. */
public enum Mode {
  NORMAL,
  /** It serves one pool, beside Hive's own compactor. */
  TRIAL,
  /** It reports, and changes nothing. */
  WATCH_ONLY;

  public static Mode of(Config config) {
    if (config.get(Settings.WATCH_ONLY)) {
      return WATCH_ONLY;
    }
    return Staffing.trialPool(config).isPresent() ? TRIAL : NORMAL;
  }

  public Set<Role> allowed(Set<Role> roles) {
    return switch (this) {
      case NORMAL -> new TreeSet<>(roles);
      case TRIAL -> Set.of(Role.WORKER);
      case WATCH_ONLY -> Set.of();
    };
  }

  /** What an operator must know about it. */
  public Optional<String> caveat(Config config) {
    return switch (this) {
      case NORMAL -> Optional.empty();
      case TRIAL ->
          Optional.of(
              "Trial: serving the pool "
                  + config.get(Settings.TRIAL_POOL)
                  + " and nothing else. Outputs are verified as always, but Hive's cleaner does the"
                  + " deleting: it does not check that a replacement is readable, bypasses the"
                  + " trash, and keeps to its own retention time. Hive's workers take a request"
                  + " that has waited too long in the pool.");
      case WATCH_ONLY -> Optional.of("Watching only: nothing is queued, compacted or cleaned.");
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
