package acidcompactor.live;

import acidcompactor.fake.Patience;
import acidcompactor.sandbox.HiveVersion;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A metastore's database. Debian's servers are started on loopback on first use, and shared. */
enum Backend {
  DERBY,
  POSTGRESQL,
  MARIADB;

  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  /** With simple queries, this lets HMS 4.1.0 forget aborts on PostgreSQL. */
  static final String SPRING_SWITCH = "spring.jdbc.getParameterType.ignore";

  private static final String HOST = "127.0.0.1";

  private int port;

  /** The settings for a database of this name, which is created with Hive's schema if it is new. */
  synchronized Map<String, String> newDatabase(HiveVersion hive, String name, boolean simpleQueries)
      throws IOException {
    if (this == DERBY) {
      return Map.of();
    }
    try {
      if (port == 0) {
        start();
      }
      load(hive, name);
    } catch (Exception e) {
      throw new IOException("Cannot set up " + this + ". .ci/install installs it.", e);
    }
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "javax.jdo.option.ConnectionURL",
                url(name)
                    + (this == MARIADB
                        ? "?useMysqlMetadata=true"
                        : simpleQueries ? "?preferQueryMode=simple" : ""),
                "javax.jdo.option.ConnectionDriverName",
                this == MARIADB ? "org.mariadb.jdbc.Driver" : "org.postgresql.Driver",
                "javax.jdo.option.ConnectionUserName",
                "hive",
                "javax.jdo.option.ConnectionPassword",
                "unchecked"));
    settings.put(
        "metastore.txn.store.impl", "org.apache.hadoop.hive.metastore.txn.CompactionTxnHandler");
    return settings;
  }

  private String url(String database) {
    return "jdbc:%s://%s:%d/%s"
        .formatted(this == MARIADB ? "mysql" : "postgresql", HOST, port, database);
  }

  private void start() throws Exception {
    Path home = Files.createTempDirectory("acid-compactor-" + name());
    Files.setPosixFilePermissions(
        home, PosixFilePermissions.fromString(ROOT ? "rwxrwxrwx" : "rwx------"));
    Path data = home.resolve("data");
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    List<String> server;
    if (this == MARIADB) {
      Launched.program(
          "",
          unprivileged("mariadb-install-db", "--no-defaults", "--datadir=" + data, "--skip-test-db")
              .toArray());
      server =
          unprivileged(
              "/usr/sbin/mariadbd",
              "--no-defaults",
              "--datadir=" + data,
              "--bind-address=" + HOST,
              "--port=" + port,
              "--socket=" + home.resolve("socket"),
              "--skip-grant-tables",
              "--innodb-flush-log-at-trx-commit=0",
              "--max-connections=300");
    } else {
      Launched.program(
          "",
          unprivileged(
                  postgres("initdb"),
                  "-A",
                  "trust",
                  "-U",
                  "hive",
                  "-E",
                  "UTF8",
                  "--no-sync",
                  "-D",
                  data)
              .toArray());
      server =
          unprivileged(
              postgres("postgres"),
              "-D",
              data,
              "-h",
              HOST,
              "-p",
              port,
              "-k",
              home,
              "-F",
              "-N",
              300);
    }
    // The shell stops the server and removes its files when our end of its input closes.
    List<String> command =
        new ArrayList<>(
            List.of(
                "bash",
                "-c",
                "\"$@\" & read -r; kill -QUIT $!; wait; rm -rf \"$0\"",
                home.toString()));
    command.addAll(server);
    RUNNING.add(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(Path.of("target", name() + ".log").toFile())
            .start());
    Patience.eventually(
        this + " is up",
        () -> {
          try {
            return !execute("", "select 1;").isEmpty();
          } catch (AssertionError notYet) {
            return false;
          }
        });
  }

  private static final List<Process> RUNNING = new ArrayList<>();

  private void load(HiveVersion hive, String name) throws Exception {
    if (execute("", this == MARIADB ? "show databases;" : "select datname from pg_database;")
        .contains(name)) {
      return;
    }
    execute("", "create database " + name + (this == MARIADB ? " character set latin1;" : ";"));
    Path sandbox = LiveHive.ROOT.resolve("sandbox");
    if (hive == HiveVersion.HIVE_3_1) {
      execute(
          name,
          Files.readString(
              sandbox.resolve(
                  "hive-3.1/target/schema/hive-schema-3.1.0."
                      + (this == MARIADB ? "mysql" : "postgres")
                      + ".sql")));
    } else {
      execute(
          name,
          Files.readString(
              sandbox.resolve("hive-4.1/target/schema/hive-schema-4.0.0.postgres.sql")));
      execute(
          name,
          Files.readString(sandbox.resolve("hive-4.1/src/main/sql/upgrade.sql"))
              .replaceAll("\\b(VERSION|[A-Z]+(_[A-Z]+)+)\\b", "\"$1\""));
    }
  }

  private String execute(String database, String script) throws Exception {
    return this == MARIADB
        ? Launched.program(
            script,
            "mariadb",
            "--no-defaults",
            "-h",
            HOST,
            "-P",
            port,
            "--database=" + (database.isEmpty() ? "mysql" : database))
        : Launched.program(
            script,
            postgres("psql"),
            "-qX",
            "-v",
            "ON_ERROR_STOP=1",
            "-h",
            HOST,
            "-p",
            port,
            "-U",
            "hive",
            database.isEmpty() ? "postgres" : database);
  }

  private static Path postgres(String program) throws IOException {
    try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
      return versions
          .map(version -> version.resolve("bin"))
          .filter(bin -> Files.exists(bin.resolve("initdb")))
          .findFirst()
          .orElseThrow()
          .resolve(program);
    }
  }

  private static List<String> unprivileged(Object... command) {
    List<String> words =
        new ArrayList<>(
            ROOT
                ? List.of(
                    "setpriv",
                    "--reuid=nobody",
                    "--regid=nogroup",
                    "--clear-groups",
                    "env",
                    "-C",
                    "/")
                : List.of());
    Stream.of(command).forEach(word -> words.add(word.toString()));
    return words;
  }
}
