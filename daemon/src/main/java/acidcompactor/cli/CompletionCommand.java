package acidcompactor.cli;

import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Shell completion. */
@Command(
    description = "Prints a completion script for bash and zsh.",
    footer = "%nExample: source <(acid-compactor completion)")
final class CompletionCommand implements Runnable {
  private final Environment environment;

  @CommandLine.Spec private CommandLine.Model.CommandSpec spec;

  CompletionCommand(Environment environment) {
    this.environment = environment;
  }

  @Override
  public void run() {
    environment
        .console()
        .out()
        .print(AutoComplete.bash(spec.root().name(), spec.root().commandLine()));
  }
}
