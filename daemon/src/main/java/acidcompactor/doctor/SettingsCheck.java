package acidcompactor.doctor;

import acidcompactor.config.Config;
import acidcompactor.config.ConfigException;
import acidcompactor.config.Misspellings;
import acidcompactor.config.Settings;
import acidcompactor.finding.Finding;
import acidcompactor.service.Mode;
import acidcompactor.service.Role;
import acidcompactor.service.Staffing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What can be told from the settings alone. */
public final class SettingsCheck {
  private SettingsCheck() {}

  public static List<Finding> of(Config config) {
    List<String> problems = new ArrayList<>(Misspellings.unknownKeys(config));
    problems.addAll(Misspellings.clashes(config));
    try {
      Role.configured(config);
    } catch (ConfigException e) {
      problems.add(String.valueOf(e.getMessage()));
    }
    Mode.of(config).caveat(config).ifPresent(problems::add);
    if (!config.get(Settings.HTTP_BIND).matches("localhost|127\\..*|\\[?::1]?")
        && config.secret(Settings.HTTP_TOKEN).isEmpty()) {
      problems.add(
          "The dashboard is on the network, and open to anyone there. Set "
              + Settings.HTTP_TOKEN.key()
              + ".");
    }
    if (Mode.of(config) == Mode.NORMAL
        && !Staffing.of(config).pools().contains(Optional.<String>empty())) {
      problems.add(
          "The pools take every worker, and leave none for requests without a pool. Raise "
              + Settings.WORKER_THREADS.key()
              + ".");
    }
    if (config.get(Settings.RETENTION).isZero()) {
      problems.add(
          Settings.RETENTION.key()
              + " is 0, so nothing protects readers that open no transaction.");
    }
    return Finding.of(
        "settings",
        Finding.Severity.WARNING,
        problems,
        "No key is misspelt, and none clashes with another.");
  }
}
