package acidcompactor.sandbox.server;

import acidcompactor.sandbox.SqlScript;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.jspecify.annotations.Nullable;

/** One Hive session. It must be created, used and closed on one thread. */
final class Session implements AutoCloseable {
  private final HiveConf conf = new HiveConf();
  private final Engine engine;
  private final HiveCompactor compactor;
  private final SessionState state;
  private Engine.@Nullable Query compiled;

  Session(Engine engine) {
    this.engine = engine;
    compactor = new HiveCompactor(engine, conf);
    engine.configure(conf);
    state = new SessionState(conf, System.getProperty("user.name"));
    state.setIsSilent(true);
    SessionState.start(state);
  }

  /** Runs SQL, a {@code set} or a {@code !} command, and returns tab-separated rows. */
  List<String> execute(String text) throws Exception {
    List<String> statements = SqlScript.split(text);
    if (statements.size() != 1) {
      throw new IllegalArgumentException(
          "Expected one statement but got %d; send them one by one.".formatted(statements.size()));
    }
    String statement = statements.get(0);
    String[] words = statement.split("\\s+", 2);
    String command = words[0].toLowerCase(Locale.ROOT);
    String rest = words.length > 1 ? words[1] : "";
    return switch (command) {
      case "set" -> set(required(command, rest));
      case "!abort" -> runAndRollBack(required(command, rest));
      case "!compile" -> compile(required(command, rest));
      case "!run" -> runCompiled();
      case "!workers" -> {
        compactor.keepWorkers(required(command, rest));
        yield List.of();
      }
      case "!initiator", "!worker", "!cleaner" -> runCompactor(command);
      default -> {
        if (command.startsWith("!")) {
          throw new IllegalArgumentException(
              "There is no command %s; use !abort, !compile, !run, !initiator, !worker, !workers or !cleaner."
                  .formatted(command));
        }
        yield run(statement);
      }
    };
  }

  @Override
  public void close() throws IOException {
    try {
      compactor.stopWorkers();
      if (compiled != null) {
        release(compiled);
      }
    } finally {
      state.close();
    }
  }

  private static String required(String command, String argument) {
    if (argument.isEmpty()) {
      throw new IllegalArgumentException("Nothing follows %s; add it.".formatted(command));
    }
    return argument;
  }

  private List<String> set(String assignment) {
    String[] pair = assignment.split("=", 2);
    String key = pair[0].strip();
    if (pair.length == 1) {
      String value = conf.get(key);
      return List.of(value == null ? key + " is undefined" : key + "=" + value);
    }
    conf.set(key, pair[1].strip());
    return List.of();
  }

  private List<String> runCompactor(String command) throws Exception {
    switch (command) {
      case "!initiator" -> compactor.runOnce(Engine.Role.INITIATOR);
      case "!worker" -> compactor.drainQueue();
      default -> compactor.runOnce(Engine.Role.CLEANER);
    }
    return List.of();
  }

  private List<String> run(String sql) throws Exception {
    Engine.Query query = newQuery();
    try {
      query.run(sql);
      return rows(query);
    } finally {
      release(query);
    }
  }

  /** Hive's own switch for testing aborted writes. */
  private List<String> runAndRollBack(String sql) throws Exception {
    List<String> switches = List.of("hive.in.test", "hive.test.rollbacktxn");
    switches.forEach(key -> conf.setBoolean(key, true));
    try {
      return run(sql);
    } finally {
      switches.forEach(key -> conf.setBoolean(key, false));
    }
  }

  private List<String> compile(String sql) throws Exception {
    Engine.Query query = newQuery();
    try {
      query.compile(sql);
    } catch (Exception e) {
      release(query);
      throw e;
    }
    compiled = query;
    return List.of();
  }

  private List<String> runCompiled() throws Exception {
    Engine.Query query = compiled;
    if (query == null) {
      throw new IllegalStateException("No query is compiled; use !compile first.");
    }
    compiled = null;
    try {
      query.run();
      return rows(query);
    } finally {
      release(query);
    }
  }

  private Engine.Query newQuery() {
    if (compiled != null) {
      throw new IllegalStateException(
          "A compiled query holds this session's transaction; !run it or use another session.");
    }
    return engine.newQuery(conf);
  }

  private static List<String> rows(Engine.Query query) throws IOException {
    List<String> rows = new ArrayList<>();
    List<String> batch = new ArrayList<>();
    while (query.driver().getResults(batch)) {
      rows.addAll(batch);
      batch.clear();
    }
    return rows;
  }

  private static void release(Engine.Query query) {
    try {
      query.driver().close();
    } finally {
      query.driver().destroy();
    }
  }
}
