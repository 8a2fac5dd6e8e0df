package acidcompactor.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The commands that work on a directory, with no metastore. */
@Command(description = "Inspects, prints or compacts a directory, with no metastore.")
final class DirCommand {
  private DirCommand() {}

  static CommandLine create(Environment environment) {
    return new CommandLine(new DirCommand())
        .addSubcommand("inspect", new DirInspectCommand(environment))
        .addSubcommand("cat", new DirCatCommand(environment))
        .addSubcommand("compact", new DirCompactCommand(environment));
  }
}
