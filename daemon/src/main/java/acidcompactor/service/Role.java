package acidcompactor.service;

import acidcompactor.config.Config;
import acidcompactor.config.ConfigException;
import acidcompactor.config.Settings;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** What a process does. */
public enum Role {
  INITIATOR,
  WORKER,
  CLEANER;

  /** The roles that the settings turn on. Throws if there is none. */
  public static Set<Role> configured(Config config) {
    Set<Role> roles = EnumSet.noneOf(Role.class);
    if (config.get(Settings.INITIATOR_ON)) {
      roles.add(INITIATOR);
    }
    if (config.get(Settings.WORKER_THREADS) > 0) {
      roles.add(WORKER);
    }
    if (config.get(Settings.CLEANER_ON)) {
      roles.add(CLEANER);
    }
    if (roles.isEmpty() && Mode.of(config) == Mode.NORMAL) {
      throw new ConfigException(
          ("There is nothing to run: %s and %s are false, and %s is 0."
                  + " Turn them on in acid-compactor-site.xml, or give --roles.")
              .formatted(
                  Settings.INITIATOR_ON.key(),
                  Settings.CLEANER_ON.key(),
                  Settings.WORKER_THREADS.key()));
    }
    return roles;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
