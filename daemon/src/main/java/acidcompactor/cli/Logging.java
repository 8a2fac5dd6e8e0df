package acidcompactor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import acidcompactor.config.ConfigException;
import acidcompactor.config.SiteFiles;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.joran.JoranConfigurator;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.joran.spi.JoranException;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commands log their warnings as plain lines, with no XML to parse at start. The service logs by
 * {@code logback.xml}. Public only because Logback instantiates it.
 */
public final class Logging extends ContextAwareBase implements Configurator {
  private static final String FILE = "logback.xml";

  public Logging() {}

  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    LayoutBase<ILoggingEvent> layout =
        new LayoutBase<>() {
          @Override
          public String doLayout(ILoggingEvent event) {
            return event.getFormattedMessage() + System.lineSeparator();
          }
        };
    layout.start();
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setLayout(layout);
    encoder.setCharset(UTF_8);
    ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
    appender.setContext(loggers);
    appender.setTarget("System.err");
    appender.setEncoder(encoder);
    appender.start();
    loggers.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(appender);
    loggers.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.OFF);
    loggers.getLogger("acidcompactor").setLevel(Level.WARN);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  /** Switches to the {@code logback.xml} beside our own site file, or else to the one we ship. */
  static void forService(Environment environment, String format) {
    // A Hadoop or Hive folder may hold one meant for something else.
    Optional<Path> file =
        Stream.concat(
                Stream.of(environment.home().resolve("conf")),
                environment.confPaths().stream()
                    .filter(folder -> Files.exists(folder.resolve(SiteFiles.OURS))))
            .map(folder -> folder.resolve(FILE))
            .filter(Files::isRegularFile)
            .reduce((earlier, later) -> later);
    LoggerContext loggers = (LoggerContext) LoggerFactory.getILoggerFactory();
    if (file.isEmpty()) {
      loggers.getLogger("acidcompactor").setLevel(Level.INFO);
      return;
    }
    JoranConfigurator configurator = new JoranConfigurator();
    configurator.setContext(loggers);
    loggers.reset();
    loggers.putProperty("format", format);
    try {
      configurator.doConfigure(file.get().toFile());
    } catch (JoranException e) {
      throw new ConfigException(file.get() + " is not valid (" + e.getMessage() + "). Correct it.");
    }
  }
}
