package acidcompactor.cli;

import acidcompactor.metastore.PartitionNames;
import acidcompactor.metastore.TableName;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A table, and perhaps some of its partitions. */
final class TargetOptions {
  @CommandLine.Spec private CommandLine.Model.CommandSpec spec;

  @Parameters(paramLabel = "DB.TABLE", description = "The table.")
  private String table;

  @Option(
      names = "--partition",
      paramLabel = "k=v/...",
      description = "Only the partitions with these values. Write a slash in a value as %%2F.")
  private @Nullable String partition;

  TableName table() {
    return TableName.parse(table);
  }

  Map<String, String> partition() {
    try {
      return partition == null ? Map.of() : PartitionNames.parseTyped(partition);
    } catch (IllegalArgumentException e) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "--partition: " + e.getMessage() + ".");
    }
  }
}
