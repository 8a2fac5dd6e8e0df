package acidcompactor.doctor;

import acidcompactor.config.Config;
import acidcompactor.config.Settings;
import acidcompactor.doctor.Finding.Severity;
import acidcompactor.metastore.Catalog;
import acidcompactor.metastore.Concern;
import acidcompactor.metastore.Identity;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.security.Login;
import acidcompactor.service.Backlog;
import acidcompactor.service.Blocker;
import acidcompactor.service.Initiator;
import acidcompactor.service.Messages;
import acidcompactor.service.Mode;
import acidcompactor.service.Overview;
import acidcompactor.service.Services;
import acidcompactor.service.Staffing;
import acidcompactor.service.TableReview;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.security.UserGroupInformation;

/** The checks that need the metastore. One that cannot be made is a finding too. */
public final class Doctor {
  private static final Duration OLD_TRANSACTION = Duration.ofHours(1);
  private static final String COMPETITION = "competition";
  private static final Duration RECENT = Duration.ofHours(1);

  private final Services services;
  private final Config config;
  private final Catalog catalog;
  private final List<Finding> findings = new ArrayList<>();
  private List<Backlog.Standing> worst = List.of();

  /** The findings, and the partitions that are most in need. */
  public record Report(List<Finding> findings, List<Backlog.Standing> worst) {}

  private interface Check {
    void make() throws IOException;
  }

  private Doctor(Services services) {
    this.services = services;
    this.config = services.config();
    this.catalog = services.metastore().catalog();
  }

  public static Report examine(Services services) {
    Doctor doctor = new Doctor(services);
    if (doctor.attempt("metastore", doctor::connectivity)) {
      doctor.attempt("queue", doctor::queueAndTables);
      doctor.attempt("transactions", doctor::transactions);
      doctor.attempt("backlog", doctor::backlog);
    }
    return new Report(doctor.findings, doctor.worst);
  }

  private boolean attempt(String name, Check check) {
    try {
      check.make();
      return true;
    } catch (IOException e) {
      findings.add(new Finding(name, Severity.ERROR, Messages.of(e)));
      return false;
    }
  }

  private void connectivity() throws IOException {
    String version = catalog.version();
    findings.add(
        new Finding(
            "metastore",
            Severity.OK,
            "It answers at " + config.get(Settings.METASTORE_URIS) + "."));
    findings.add(
        new Finding(
            "versions",
            Severity.OK,
            "Metastore %s, acid-compactor %s, Java %s."
                .formatted(version, services.identity().version(), Runtime.version().feature())));
    if (config.usesKerberos()) {
      UserGroupInformation user = Login.fresh();
      findings.add(
          user.isFromKeytab()
              ? new Finding(
                  "kerberos", Severity.OK, "Logged in as " + user.getUserName() + " from a keytab.")
              : new Finding(
                  "kerberos",
                  Severity.WARNING,
                  "Using the ticket of %s, which will expire. The daemon needs %s."
                      .formatted(user.getUserName(), Settings.KEYTAB.key())));
    }
    for (Concern concern : services.metastore().examine()) {
      // A trial expects Hive's threads.
      if (Mode.of(config) == Mode.NORMAL || !concern.check().equals(COMPETITION)) {
        findings.add(
            new Finding(
                concern.check(), Severity.valueOf(concern.weight().name()), concern.message()));
      }
    }
  }

  private void queueAndTables() throws IOException {
    Overview overview = Overview.take(services);
    TableReview tables = TableReview.take(services);
    findings.addAll(
        Finding.of(
            "permissions",
            Severity.ERROR,
            tables.denials().stream()
                .map(denial -> denial + " Run as a user who may write there.")
                .toList(),
            "%s may write to every transactional table (%d)."
                .formatted(services.identity().user(), tables.tables())));
    findings.addAll(
        Finding.of(
            "daemons",
            Severity.WARNING,
            overview.vacant().stream()
                .filter(role -> Mode.of(config) == Mode.NORMAL)
                .map(
                    role ->
                        "No daemon of ours is running as the "
                            + role
                            + ". Start one with that role.")
                .toList(),
            Mode.of(config) == Mode.NORMAL
                ? "An initiator and a cleaner are running."
                : "This mode needs no initiator or cleaner."));
    List<String> competitors = competitors(overview);
    if (!competitors.isEmpty()
        || findings.stream().noneMatch(finding -> finding.check().equals(COMPETITION))) {
      findings.addAll(
          Finding.of(
              COMPETITION,
              Severity.WARNING,
              competitors,
              "No other initiator or cleaner competes with ours."));
    }
    findings.addAll(
        Finding.of(
            "pools",
            Severity.WARNING,
            unservedPools(overview, tables),
            "No request waits for a pool that nobody serves."));
    findings.addAll(
        Finding.of(
            "suspended",
            Severity.WARNING,
            overview.suspended().stream()
                .map(
                    one ->
                        one.lastFailure().target()
                            + ": "
                            + one.error()
                            + " Then: acid-compactor resume")
                .toList(),
            "No partition is suspended."));
  }

  private List<String> competitors(Overview overview) {
    List<String> found = new ArrayList<>();
    if (Mode.of(config) != Mode.NORMAL) {
      return found;
    }
    overview.entries().stream()
        .filter(entry -> isRecent(entry.times().enqueued()))
        .flatMap(entry -> entry.initiator().stream())
        .filter(id -> !id.startsWith(Identity.PREFIX) && !id.endsWith("-manual"))
        .distinct()
        .forEach(
            id ->
                found.add(
                    "The initiator " + id + " has queued requests in the last hour. Turn it off."));
    return found;
  }

  /** Workers elsewhere show only by what they have taken. */
  private List<String> unservedPools(Overview overview, TableReview tables) {
    Map<String, String> users = new TreeMap<>();
    tables.pools().forEach((pool, table) -> users.put(pool, table + " names"));
    overview.entries().stream()
        .filter(entry -> entry.state() == QueueEntry.State.INITIATED)
        .forEach(
            entry ->
                entry
                    .request()
                    .pool()
                    .ifPresent(pool -> users.put(pool, "compaction " + entry.id() + " waits in")));
    users.remove("default");
    Staffing.of(config).seats().forEach(seat -> seat.ifPresent(users::remove));
    overview.entries().stream()
        .filter(
            entry -> entry.state() == QueueEntry.State.WORKING || isRecent(entry.times().started()))
        .forEach(entry -> entry.request().pool().ifPresent(users::remove));
    overview
        .neglected()
        .forEach(
            entry ->
                users.put(
                    entry.request().pool().orElse("default"),
                    "compaction " + entry.id() + " waits in"));
    return users.entrySet().stream()
        .map(
            use ->
                "Nobody seems to serve the pool %s, which %s. Start a daemon with hive.compactor.worker.%sthreads above 0."
                    .formatted(
                        use.getKey(),
                        use.getValue(),
                        use.getKey().equals("default") ? "" : use.getKey() + "."))
        .toList();
  }

  private boolean isRecent(Optional<Instant> time) {
    return time.filter(services.clock().instant().minus(RECENT)::isBefore).isPresent();
  }

  private void transactions() throws IOException {
    Instant now = services.clock().instant();
    findings.addAll(
        Finding.of(
            "transactions",
            Severity.WARNING,
            services.metastore().transactions().list().stream()
                .filter(txn -> !txn.aborted() && txn.started().isBefore(now.minus(OLD_TRANSACTION)))
                .map(txn -> new Blocker(txn.id(), Optional.of(txn)))
                .map(
                    old ->
                        old.describe(now)
                            + " holds up cleaning. If it is abandoned: "
                            + old.remedy())
                .toList(),
            "None has been open for more than an hour."));
  }

  private void backlog() throws IOException {
    Initiator initiator = new Initiator(services);
    int failures = initiator.watch();
    worst = initiator.backlog().worst(10);
    if (failures > 0) {
      findings.add(
          new Finding(
              "backlog",
              Severity.ERROR,
              "Tables or partitions that cannot be judged: "
                  + failures
                  + ". Standard error says why."));
    }
  }
}
