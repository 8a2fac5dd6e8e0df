package acidcompactor.service.initiator;

import acidcompactor.config.Config;
import acidcompactor.config.Settings;
import acidcompactor.config.Windows;
import acidcompactor.metastore.TableName;
import acidcompactor.service.Suspension;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.function.Predicate;

/**
 * The settings that the initiator goes by; docs/settings.md describes them.
 *
 * @param abortedAge negative if no abort is ever too old
 */
public record InitiatorSettings(
    Predicate<TableName> includes,
    Predicate<Instant> isInMajorWindow,
    Duration fullPassInterval,
    int queuedPerTable,
    Duration abortedAge,
    Suspension.Rules suspension) {

  public static InitiatorSettings of(Config config) {
    Windows windows = config.get(Settings.MAJOR_WINDOW);
    ZoneId zone = config.get(Settings.MAJOR_WINDOW_ZONE).orElseThrow();
    return new InitiatorSettings(
        table -> config.includes(table.toString()),
        time -> windows.contain(time, zone),
        config.get(Settings.FULL_PASS_INTERVAL),
        config.get(Settings.QUEUED_PER_TABLE),
        config.get(Settings.ABORTED_AGE),
        Suspension.Rules.of(config));
  }
}
