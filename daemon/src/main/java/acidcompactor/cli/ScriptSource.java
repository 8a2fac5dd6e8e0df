package acidcompactor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import acidcompactor.cli.sql.StatementParser;
import acidcompactor.cli.sql.SyntaxException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Statements from the command line, a file or standard input. */
final class ScriptSource {
  private static final int LARGEST = StatementParser.LONGEST_SCRIPT;

  @CommandLine.Spec private CommandLine.Model.CommandSpec spec;

  @Parameters(arity = "0..1", paramLabel = "STATEMENT", description = "One or more, ended by ';'.")
  private @Nullable String text;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Read the statements from a file of up to 1 MiB; - is standard input.")
  private @Nullable Path file;

  String read() throws IOException {
    if (file == null ? text == null : text != null) {
      throw new CommandLine.ParameterException(
          spec.commandLine(), "Give either a statement or -f FILE.");
    }
    if (file == null) {
      return requireNonNull(text);
    }
    byte[] bytes;
    try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
      bytes = in.readNBytes(LARGEST + 1);
    } catch (IOException e) {
      throw new SyntaxException("Cannot read " + file + ". Check its name and permissions.");
    }
    if (bytes.length > LARGEST) {
      throw new SyntaxException(file + " is larger than 1 MiB. Split it.");
    }
    // Windows editors save "Unicode" as UTF-16, and always mark it.
    boolean wide = bytes.length > 1 && (bytes[0] ^ bytes[1]) == 1 && (bytes[0] | 1) == -1;
    try {
      return (wide ? StandardCharsets.UTF_16 : UTF_8)
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes))
          .toString();
    } catch (CharacterCodingException e) {
      throw new SyntaxException(file + " is not UTF-8 text. Save it as UTF-8.");
    }
  }
}
