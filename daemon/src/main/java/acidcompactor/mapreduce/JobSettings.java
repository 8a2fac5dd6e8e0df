package acidcompactor.mapreduce;

import static java.util.Objects.requireNonNull;

import acidcompactor.config.Config;
import acidcompactor.config.Settings;
import acidcompactor.model.CompactionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.util.ClassUtil;

/** The configuration of a job: the site's, then ours, then the table's. */
final class JobSettings {
  private static final String TABLE_PREFIX = "compactor.";

  /** The cluster has its own Hadoop and logging, and a task needs nothing of the service's. */
  private static final Pattern NOT_SHIPPED =
      Pattern.compile(
          "(hadoop-client|hive-standalone|slf4j|logback|commons-logging|libthrift|libfb303|quartz|micrometer|prometheus|picocli|jna|HikariCP|postgresql|mariadb|derby|sandbox).*");

  /** All else comes from our jars first, whatever ORC or Hive the cluster has. */
  private static final String CLUSTERS_CLASSES =
      "-org.apache.hadoop.hive.,java.,javax.,org.w3c.dom.,org.xml.sax.,org.slf4j.,org.apache.commons.logging.,org.apache.log4j.,org.apache.hadoop.,"
          + "core-default.xml,hdfs-default.xml,mapred-default.xml,yarn-default.xml";

  private JobSettings() {}

  static JobConf of(Config config, Map<String, String> tableProperties) throws IOException {
    for (Map.Entry<String, String> property : tableProperties.entrySet()) {
      if (property.getKey().startsWith(TABLE_PREFIX) && property.getValue().contains("${")) {
        throw CompactionException.refused(
            "The table property "
                + property.getKey()
                + " names a variable, which would be one of the daemon's. Spell its value out.");
      }
    }
    JobConf conf = new JobConf(config.hadoop());
    // A job's configuration is on show to others.
    conf.getValByRegex(
            "(?i)password|secret|^fs\\.(s3[an]?|azure|adl|gs|oss|cosn|obs)\\.|^javax\\.jdo\\.|^acid\\.compactor\\.")
        .keySet()
        .forEach(conf::unset);
    ship(conf);
    conf.setBoolean("mapreduce.job.classloader", true);
    conf.set("mapreduce.job.classloader.system.classes", CLUSTERS_CLASSES);
    conf.setBoolean("mapreduce.job.ubertask.enable", false);
    String javaHome = config.get(Settings.YARN_JAVA_HOME);
    if (!javaHome.isEmpty()) {
      conf.set("mapreduce.map.env.JAVA_HOME", javaHome);
    }
    String queue =
        tableProperties.getOrDefault(
            TABLE_PREFIX + Settings.YARN_QUEUE.key(),
            tableProperties.getOrDefault(
                TABLE_PREFIX + "mapred.job.queue.name", config.get(Settings.YARN_QUEUE)));
    if (!queue.isEmpty()) {
      conf.setQueueName(queue);
    }
    tableProperties.forEach(
        (key, value) -> {
          // Whoever may set a table's properties must not have our own files uploaded.
          if (key.startsWith(TABLE_PREFIX + "mapreduce.")
              && !key.matches(
                  ".*\\.(jar|cache\\..*|credentials\\..*|jobhistory\\..*|hdfs-servers.*|log4j-properties-file|framework\\..*)")) {
            conf.set(key.substring(TABLE_PREFIX.length()), value);
          }
        });
    return conf;
  }

  private static void ship(JobConf conf) throws IOException {
    Path jar =
        Path.of(
            requireNonNull(
                ClassUtil.findContainingJar(JobSettings.class), "YARN needs the packaged jar"));
    conf.setJar(jar.toString());
    try (Stream<Path> libraries = Files.list(jar.resolveSibling("lib"))) {
      conf.set(
          "tmpjars",
          libraries
              .filter(library -> !NOT_SHIPPED.matcher(library.getFileName().toString()).matches())
              .map(library -> library.toUri().toString())
              .sorted()
              .collect(Collectors.joining(",")));
    }
  }
}
