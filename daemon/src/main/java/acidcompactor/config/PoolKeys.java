package acidcompactor.config;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keys that cannot be declared, because they hold a pool's name. */
final class PoolKeys {
  private static final Pattern KEY = Pattern.compile("hive\\.compactor\\.worker\\.(.+)\\.threads");

  private PoolKeys() {}

  static Optional<String> poolIn(String key) {
    return Optional.of(KEY.matcher(key)).filter(Matcher::matches).map(name -> name.group(1));
  }

  static Setting<Integer> threads(String pool) {
    return new Setting<>(
        List.of("hive.compactor.worker." + pool + ".threads"),
        "0",
        Settings.WORKER_THREADS.parser(),
        "");
  }
}
