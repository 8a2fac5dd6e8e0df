package acidcompactor.cli;

import acidcompactor.cli.sql.Statement;
import acidcompactor.cli.sql.StatementParser;
import acidcompactor.config.Config;
import acidcompactor.metastore.Identity;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.thrift.ThriftMetastore;
import acidcompactor.service.Readers;
import acidcompactor.service.Requests;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Hive's compaction statements, sent straight to the metastore. */
@Command(
    description = "Runs ALTER TABLE ... COMPACT and SHOW COMPACTIONS against the metastore.",
    footer = {
      "%nExamples:",
      "  acid-compactor sql \"ALTER TABLE db.t COMPACT 'major' AND WAIT\"",
      "  acid-compactor sql \"ALTER TABLE t PARTITION (day='mon') COMPACT 'minor'\"",
      "  acid-compactor sql \"SHOW COMPACTIONS\" --json"
    })
final class SqlCommand implements Callable<Integer> {
  private final Environment environment;
  private final Console console;

  @Mixin private ScriptSource script;

  SqlCommand(Environment environment) {
    this.environment = environment;
    this.console = environment.console();
  }

  @Override
  public Integer call() throws IOException {
    List<Statement> statements = StatementParser.parse(script.read());
    Config config = environment.configWithMetastore();
    Identity identity = Identity.ofThisProcess();
    try (Metastore metastore = new ThriftMetastore(config, identity)) {
      for (Statement statement : statements) {
        if (statement instanceof Statement.Compact compact) {
          if (!run(compact, new Requests(metastore, config, identity))) {
            return Main.FAILED;
          }
        } else {
          show(withObstacles(metastore, config));
        }
      }
    }
    return 0;
  }

  /** The queue has no place for what the cleaner is waiting for, so work it out as it does. */
  private static List<QueueEntry> withObstacles(Metastore metastore, Config config)
      throws MetastoreException {
    List<QueueEntry> entries = metastore.queue().all();
    Readers readers =
        new Readers(metastore, config, Instant.now(), metastore.transactions().snapshot());
    return entries.stream()
        .map(
            entry ->
                entry
                    .commit()
                    .filter(commit -> entry.state() == QueueEntry.State.READY_FOR_CLEANING)
                    .flatMap(commit -> readers.obstacle(entry.target(), commit))
                    .map(obstacle -> entry.withMessage(obstacle.text()))
                    .orElse(entry))
        .toList();
  }

  private void show(List<QueueEntry> entries) {
    if (environment.json()) {
      console.json(QueueView.json(entries));
    } else {
      console.table(QueueView.rows(entries));
    }
  }

  private boolean run(Statement.Compact compact, Requests requests) throws IOException {
    List<QueueEntry> entries = new ArrayList<>();
    for (Requests.Queued queued : requests.submit(compact.request(), compact.partition())) {
      entries.add(queued.entry());
      say(queued.entry(), queued.duplicate() ? "was requested already, and is " : "is ");
    }
    boolean succeeded = true;
    for (int i = 0; compact.await() && i < entries.size(); i++) {
      if (entries.get(i).state() == QueueEntry.State.INITIATED) {
        console.status("Waiting for a worker to take compaction " + entries.get(i).id() + "...");
      }
      QueueEntry end = requests.await(entries.get(i));
      entries.set(i, end);
      if (end.state() == QueueEntry.State.READY_FOR_CLEANING
          || end.state() == QueueEntry.State.SUCCEEDED) {
        say(end, "is done: ");
      } else {
        succeeded = false;
        console.status(name(end) + " ended as " + end.state() + ". " + end.message().orElse(""));
      }
    }
    if (environment.json()) {
      console.json(QueueView.json(entries));
    }
    return succeeded;
  }

  private void say(QueueEntry entry, String verb) {
    if (!environment.json()) {
      console.out().println(name(entry) + " " + verb + entry.state() + ".");
    }
  }

  private static String name(QueueEntry entry) {
    return "Compaction "
        + entry.id()
        + " ("
        + entry.request().typeName()
        + ") of "
        + entry.target();
  }
}
