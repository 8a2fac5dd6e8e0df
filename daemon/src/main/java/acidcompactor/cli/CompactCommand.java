package acidcompactor.cli;

import acidcompactor.metastore.Request;
import acidcompactor.metastore.RequestType;
import acidcompactor.metastore.Target;
import acidcompactor.model.CompactionType;
import acidcompactor.service.operator.Preview;
import acidcompactor.service.operator.Requests;
import acidcompactor.view.Json;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ALTER TABLE ... COMPACT}, with flags. */
@Command(
    description = "Requests a compaction of a table, or of each matching partition that needs one.",
    footer = {
      "%nExamples:",
      "  acid-compactor compact sales.orders --type major --wait",
      "  acid-compactor compact sales.orders --partition day=mon --type minor --dry-run"
    })
final class CompactCommand implements Callable<Integer> {
  private final Environment environment;

  @Mixin private TargetOptions target;

  @Option(names = "--type", required = true, paramLabel = "TYPE", description = "major or minor.")
  private CompactionType type;

  @Option(
      names = "--pool",
      paramLabel = "NAME",
      description = "The pool of workers. Default: the table's.")
  private @Nullable String pool;

  @Option(names = "--wait", description = "Wait for the result, and exit 1 if it is a failure.")
  private boolean await;

  @Option(names = "--dry-run", description = "Show the plan, and request nothing.")
  private boolean dryRun;

  CompactCommand(Environment environment) {
    this.environment = environment;
  }

  @Override
  public Integer call() throws IOException {
    Request request =
        new Request(
            Target.of(target.table()), RequestType.of(type), Optional.ofNullable(pool), Map.of());
    Map<String, String> partition = target.partition();
    try (Site site = environment.connect()) {
      if (dryRun) {
        show(Preview.of(site.services(), request, partition));
        return 0;
      }
      return new Submission(environment, new Requests(site.services()))
              .submit(request, partition, await)
          ? 0
          : Main.FAILED;
    }
  }

  private void show(List<Preview> previews) {
    if (environment.json()) {
      environment
          .console()
          .json(
              Json.object()
                  .withEach(
                      "plans",
                      previews,
                      preview ->
                          Json.object()
                              .with(preview.target())
                              .with("action", action(preview))
                              .with("inputs", preview.plan().inputs().directories())
                              .with("bytesToCopy", preview.bytesToCopy())
                              .with("bytesToRewrite", preview.bytesToRewrite())
                              .with("reasons", preview.plan().reasons())));
    } else {
      environment
          .console()
          .table(
              Rows.of(
                  List.of("target", "action", "bytes to copy", "bytes to rewrite", "reason"),
                  previews,
                  preview ->
                      List.of(
                          preview.target(),
                          action(preview),
                          preview.bytesToCopy(),
                          preview.bytesToRewrite(),
                          preview.plan().explanation())));
    }
  }

  private static String action(Preview preview) {
    return preview.plan().action().name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
