package acidcompactor.config;

import static acidcompactor.config.Declarations.declare;
import static acidcompactor.config.Declarations.hive;
import static acidcompactor.config.Declarations.metastoreFlag;
import static acidcompactor.config.Declarations.metastoreText;
import static acidcompactor.config.Declarations.own;
import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.SECONDS;

import acidcompactor.model.Verification;
import acidcompactor.storage.ObjectStores;
import java.net.URI;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The declarations of all settings. */
public final class Settings {
  static final String OUR_PREFIX = "acid.compactor.";

  private static final Duration TICK = Duration.ofMillis(10);

  public static final Setting<List<URI>> METASTORE_URIS =
      declare(
          List.of("hive.metastore.uris", "metastore.thrift.uris"),
          "",
          Parsers::thriftUris,
          "The metastore. Several addresses are tried in turn.");
  public static final Setting<String> CATALOG =
      declare(
          List.of("metastore.catalog.default"),
          "",
          text -> text,
          "If set, it must be the metastore's own default catalog, the only one that is"
              + " compacted.");
  public static final Setting<Duration> SOCKET_TIMEOUT =
      declare(
          List.of("hive.metastore.client.socket.timeout", "metastore.client.socket.timeout"),
          "600s",
          Parsers.time(SECONDS, TICK),
          "How long to wait for the metastore to answer a call.");
  public static final Setting<Boolean> FRAMED_TRANSPORT =
      metastoreFlag(
          "thrift.framed.transport.enabled", "Whether the metastore frames its messages.");
  public static final Setting<Boolean> COMPACT_PROTOCOL =
      metastoreFlag(
          "thrift.compact.protocol.enabled",
          "Whether the metastore uses Thrift's compact protocol.");
  public static final Setting<Boolean> SASL =
      metastoreFlag("sasl.enabled", "Whether the metastore needs [Kerberos](secure-cluster.md).");
  public static final Setting<Boolean> TLS =
      metastoreFlag("use.SSL", "Whether the metastore speaks TLS.");
  public static final Setting<String> METASTORE_PRINCIPAL =
      metastoreText(
          "kerberos.principal",
          "hive-metastore/_HOST@EXAMPLE.COM",
          "The metastore's own principal.");
  public static final Setting<String> TRUSTSTORE =
      metastoreText("truststore.path", "", "The certificates to trust. Default: Java's.");
  public static final Setting<String> TRUSTSTORE_PASSWORD =
      metastoreText(
          "truststore.password",
          "",
          "Their password, which may be in a Hadoop credential provider.");
  public static final Setting<String> PRINCIPAL =
      own("kerberos.principal", "", text -> text, "Who we are. `_HOST` stands for this host.");
  public static final Setting<String> KEYTAB =
      own(
          "kerberos.keytab",
          "",
          text -> text,
          "Its keytab. Without one, the ticket cache is used.");
  public static final Setting<String> RUN_AS =
      hive(
          "run.as.user",
          "",
          text -> text,
          "The user in whose name we touch HDFS. Default: each directory's owner.");
  public static final Setting<Duration> TXN_TIMEOUT =
      declare(
          List.of("hive.txn.timeout", "metastore.txn.timeout"),
          "300s",
          Parsers.time(SECONDS, Duration.ofSeconds(1)),
          "The metastore's transaction time-out. Heartbeats are sent well within it.");

  public static final Setting<String> JDBC_URL =
      declare(
          List.of("javax.jdo.option.ConnectionURL"),
          "",
          text -> text,
          "The metastore's database. Needed for [Hive 3.1](hive-3.md) only, as are the next two.");
  public static final Setting<String> JDBC_USER =
      declare(List.of("javax.jdo.option.ConnectionUserName"), "APP", text -> text, "Its user.");
  public static final Setting<String> JDBC_PASSWORD =
      declare(
          List.of("javax.jdo.option.ConnectionPassword"),
          "",
          text -> text,
          "Its password, which may be in a Hadoop credential provider.");
  public static final Setting<Duration> CHORES_INTERVAL =
      own(
          "chores.interval",
          "60s",
          Parsers.time(SECONDS, TICK),
          "Time between the cleaner's rounds of Hive 3.1's housekeeping.");

  public static final Setting<Integer> SUCCESSES_KEPT =
      hive(
          "history.retention.succeeded",
          "3",
          Parsers.integer(0, Integer.MAX_VALUE),
          "How many of a partition's successes that housekeeping keeps.");
  public static final Setting<Integer> FAILURES_KEPT =
      hive(
          "history.retention.failed",
          "3",
          Parsers.integer(0, Integer.MAX_VALUE),
          "How many failures, and at least enough to show a suspension.");
  public static final Setting<Integer> REFUSALS_KEPT =
      hive(
          "history.retention.attempted",
          "2",
          Parsers.integer(0, Integer.MAX_VALUE),
          "The same for refusals.");

  public static final Setting<Boolean> INITIATOR_ON =
      hive("initiator.on", "true", Parsers::flag, "Whether this process runs the initiator.");
  public static final Setting<Duration> CHECK_INTERVAL =
      hive("check.interval", "300s", Parsers.time(SECONDS, TICK), "Time between initiator passes.");
  public static final Setting<Duration> FULL_PASS_INTERVAL =
      own(
          "initiator.full.pass.interval",
          "6h",
          Parsers.time(SECONDS, Duration.ZERO),
          "Time between passes that list every partition. The others look only at what changed.");
  public static final Setting<TablePatterns> INCLUDE =
      own(
          "include",
          "*",
          TablePatterns::parse,
          "The tables that the initiator looks at, such as `sales, logs.web_*`.");
  public static final Setting<TablePatterns> EXCLUDE =
      own(
          "exclude",
          "",
          TablePatterns::parse,
          "Those among them that it leaves alone. A manual request still runs.");
  public static final Setting<Windows> MAJOR_WINDOW =
      own(
          "major.window",
          "",
          Windows::parse,
          "When the initiator may queue major compactions: Quartz cron expressions with `;`"
              + " between, such as `* * 1-5 * * ?` for 01:00 to 05:59.");
  public static final Setting<Optional<ZoneId>> MAJOR_WINDOW_ZONE =
      own("major.window.zone", "UTC", Parsers::zone, "The time zone of those windows.");
  public static final Setting<Integer> QUEUED_PER_TABLE =
      own(
          "initiator.queued.per.table",
          "1000",
          Parsers.integer(1, Integer.MAX_VALUE),
          "The initiator lets no table have more requests waiting than this.");
  public static final Setting<Integer> DELTA_COUNT =
      hive(
          "delta.num.threshold",
          "10",
          Parsers.integer(0, Integer.MAX_VALUE),
          "A partition with more deltas than this is compacted.");
  public static final Setting<Double> DELTA_FRACTION =
      hive(
          "delta.pct.threshold",
          "0.1",
          Parsers::fraction,
          "A partition whose deltas exceed this fraction of its base gets a major compaction.");
  public static final Setting<Integer> ABORTED_COUNT =
      hive(
          "abortedtxn.threshold",
          "1000",
          Parsers.integer(0, Integer.MAX_VALUE),
          "More aborted transactions than this are cleaned up.");
  public static final Setting<Duration> ABORTED_AGE =
      hive(
          "aborted.txn.time.threshold",
          "12h",
          text -> Parsers.time(text, HOURS),
          "An aborted transaction older than this is cleaned up. Negative turns it off.");
  public static final Setting<Integer> FAILURE_COUNT =
      hive(
          "initiator.failed.compacts.threshold",
          "2",
          Parsers.integer(1, 20),
          "After this many failures in a row, the initiator suspends a partition.");
  public static final Setting<Duration> FAILURE_RETRY =
      hive(
          "initiator.failed.retry.time",
          "7d",
          Parsers.time(DAYS, Duration.ZERO),
          "The longest that a suspension lasts. 0 is for ever; a manual request always runs.");
  public static final Setting<Duration> FIRST_RETRY =
      own(
          "initiator.failed.first.retry",
          "1h",
          Parsers.time(SECONDS, Duration.ZERO),
          "How long the first suspension lasts. Each further failure doubles that.");

  public static final Setting<Integer> WORKER_THREADS =
      hive(
          "worker.threads",
          "2",
          Parsers.integer(0, 1000),
          "Workers in this process. `hive.compactor.worker.POOL.threads` gives some of them to a"
              + " pool.");
  public static final Setting<String> TRIAL_POOL =
      own(
          "trial.pool",
          "",
          text -> text,
          "Serve this pool and do nothing else, beside Hive's own compactor.");
  public static final Setting<Boolean> WATCH_ONLY =
      own("watch.only", "false", Parsers::flag, "Report what is due, and change nothing.");
  public static final Setting<Duration> WORKER_SLEEP =
      hive(
          "worker.sleep.time",
          "1s",
          Parsers.time(MILLIS, TICK),
          "How long an idle worker waits before it asks the queue again.");
  public static final Setting<Duration> WORKER_MAX_SLEEP =
      hive(
          "worker.max.sleep.time",
          "30s",
          Parsers.time(MILLIS, TICK),
          "The longest that a worker backs off while the metastore is down.");
  public static final Setting<Duration> WORKER_TIMEOUT =
      hive(
          "worker.timeout",
          "86400s",
          Parsers.time(SECONDS, Duration.ZERO),
          "How long one of Hive 3.1's own workers may hold a request before it is taken for dead.");
  public static final Setting<Long> BYTES_PER_SECOND =
      own(
          "max.bytes.per.second",
          "0",
          Parsers::size,
          "The most that this process's compactions read and write together, such as `50MB`. 0 is"
              + " no limit.");
  public static final Setting<Verification> VERIFY =
      own(
          "verify",
          "counts",
          Parsers::verification,
          "`counts` or `full`. A table property of the same name wins.");
  public static final Setting<Boolean> COMPACT_INSERT_ONLY =
      hive(
          "compact.insert.only",
          "true",
          Parsers::flag,
          "Whether insert-only tables are compacted. Their aborted writes are cleaned either way.");
  public static final Setting<Boolean> GATHER_STATS =
      hive(
          "gather.stats",
          "true",
          Parsers::flag,
          "Whether `numFiles` and `totalSize` are updated after a compaction.");
  public static final Setting<Boolean> SINGLE_RENAME =
      own(
          "single.rename",
          "false",
          Parsers::flag,
          "Turn on if any reader ignores `_v` suffixes, as Trino does. Always on for Hive 3.1.");
  public static final Setting<String> RUNNER =
      own(
          "runner",
          "auto",
          Parsers.oneOf("auto", "local", "yarn"),
          "Where to rewrite: `local`, `yarn`, or `auto` by size. A table property of the same name"
              + " wins.");
  public static final Setting<Long> YARN_THRESHOLD =
      own(
          "yarn.threshold",
          "50GB",
          Parsers::size,
          "With `auto`, more bytes to rewrite than this go to YARN, if `mapreduce.framework.name`"
              + " is `yarn`.");
  public static final Setting<Long> YARN_TASK_BYTES =
      own("yarn.task.bytes", "1GB", Parsers::size, "Smaller buckets share a task.");
  public static final Setting<String> YARN_JAVA_HOME =
      own("yarn.java.home", "", text -> text, "A Java 17 on the nodes, if their own is older.");
  public static final Setting<String> YARN_QUEUE =
      hive(
          "job.queue",
          "",
          text -> text,
          "The YARN queue. The table property `compactor.hive.compactor.job.queue` wins.");
  public static final Setting<Boolean> UNSAFE_RENAME =
      declare(
          List.of(ObjectStores.UNSAFE_RENAME),
          "false",
          Parsers::flag,
          "Compact in an [object store](cluster.md#object-stores) even for readers that ignore"
              + " `_v`.");
  public static final Setting<Duration> QUARANTINE =
      own(
          "object.store.quarantine",
          "6h",
          Parsers.time(SECONDS, Duration.ZERO),
          "How long after its last heartbeat a vanished worker's abort stays on record there.");
  public static final Setting<Optional<ZoneId>> LEGACY_TIME_ZONE =
      own(
          "legacy.time.zone",
          "",
          Parsers::zone,
          "Hive's time zone, for ORC timestamps that name none (Hive before 1.2).");
  public static final Setting<Duration> SHUTDOWN_TIMEOUT =
      own(
          "shutdown.timeout",
          "30s",
          Parsers.time(SECONDS, Duration.ZERO),
          "How long SIGTERM lets running compactions finish before they are handed back.");

  public static final Setting<Duration> LEASE_TIMEOUT =
      own(
          "lease.timeout",
          "60s",
          Parsers.time(SECONDS, Duration.ofSeconds(1)),
          "How long a worker or leader may be silent before another takes over. The same in every"
              + " daemon.");
  public static final Setting<Duration> STALL_TIMEOUT =
      own(
          "stall.timeout",
          "10m",
          Parsers.time(SECONDS, Duration.ofSeconds(1)),
          "How long a compaction may make no progress before it is handed back.");

  public static final Setting<Boolean> CLEANER_ON =
      hive("cleaner.on", "true", Parsers::flag, "Whether this process runs the cleaner.");
  public static final Setting<Duration> CLEANER_INTERVAL =
      hive(
          "cleaner.run.interval",
          "5000ms",
          Parsers.time(MILLIS, TICK),
          "Time between cleaner passes.");
  public static final Setting<Duration> RETENTION =
      hive(
          "cleaner.retention.time.seconds",
          "300s",
          Parsers.time(SECONDS, Duration.ZERO),
          "How long replaced files stay, for readers that open no transaction. Always applied.");
  public static final Setting<Boolean> USE_TRASH =
      own(
          "cleaner.use.trash",
          "true",
          Parsers::flag,
          "Whether to delete into Hadoop's trash, where `fs.trash.interval` turns that on.");
  public static final Setting<Boolean> TRUST_LOCKS =
      own(
          "cleaner.trust.locks",
          "false",
          Parsers::flag,
          "Whether a transaction that has locked only other tables is taken not to read this one.");
  public static final Setting<Duration> QUERY_GRACE =
      own(
          "cleaner.query.grace",
          "5s",
          Parsers.time(SECONDS, Duration.ZERO),
          "How long a delete that could trip a query up waits for a gap. 0 turns that off.");
  public static final Setting<String> FETCH_CONVERSION =
      declare(
          List.of("hive.fetch.task.conversion"),
          "more",
          text -> text,
          "Only for `doctor`, which asks for `none` where tables are in an object store.");
  public static final Setting<Integer> CLEANER_ATTEMPTS =
      hive(
          "cleaner.retry.maxattempts",
          "5",
          Parsers.integer(0, 30),
          "How often a failed cleaning is retried before its entry is marked failed.");
  public static final Setting<Duration> CLEANER_RETRY =
      declare(
          List.of(
              "hive.compactor.cleaner.retry.retention.time",
              "hive.compactor.cleaner.retry.retentionTime",
              "metastore.compactor.cleaner.retry.retention.time"),
          "300s",
          Parsers.time(SECONDS, Duration.ZERO),
          "The wait before the first such retry. It doubles each time.");

  public static final Setting<String> HTTP_BIND =
      own(
          "http.bind",
          "127.0.0.1",
          text -> text,
          "The address of the dashboard, its API and the metrics.");
  public static final Setting<Integer> HTTP_PORT =
      own("http.port", "9464", Parsers.integer(0, 65_535), "Its port. 0 picks a free one.");

  public static final Setting<String> HTTP_TOKEN =
      own(
          "http.token",
          "",
          text -> text,
          "A bearer token that the API and the metrics then require. It may be in a Hadoop"
              + " credential provider.");
  public static final Setting<String> LOG_FORMAT =
      own("log.format", "text", Parsers.oneOf("text", "json"), "`text` or `json`.");

  private static final Set<Setting<?>> RELOADABLE =
      Set.of(
          INCLUDE,
          EXCLUDE,
          MAJOR_WINDOW,
          MAJOR_WINDOW_ZONE,
          QUEUED_PER_TABLE,
          DELTA_COUNT,
          DELTA_FRACTION,
          ABORTED_COUNT,
          ABORTED_AGE,
          FAILURE_COUNT,
          FAILURE_RETRY,
          FIRST_RETRY,
          WORKER_THREADS,
          BYTES_PER_SECOND,
          VERIFY,
          RETENTION);

  private Settings() {}

  /** Whether SIGHUP changes it in a running daemon. */
  public static boolean isReloadable(Setting<?> setting) {
    return RELOADABLE.contains(setting);
  }

  public static List<Setting<?>> all() {
    return Declarations.all();
  }
}
