package acidcompactor.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import acidcompactor.sandbox.protocol.Endpoint;
import acidcompactor.sandbox.protocol.Layout;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Writes the configuration that the sandbox's Hive and the compactor both read. */
final class SiteFiles {
  private static final Map<String, String> COMPACTOR_SETTINGS =
      Map.of(
          "hive.compactor.initiator.on", "true",
          "hive.compactor.cleaner.on", "true",
          "hive.compactor.worker.threads", "2");

  private SiteFiles() {}

  static String metastoreUri(int port) {
    return "thrift://" + Endpoint.HOST + ":" + port;
  }

  static void write(Layout layout, Path plainRoot, int thriftPort, Map<String, String> overrides)
      throws IOException {
    Properties template = new Properties();
    try (Reader in =
        new InputStreamReader(
            requireNonNull(SiteFiles.class.getResourceAsStream("hive-site.properties")), UTF_8)) {
      template.load(in);
    }
    Map<String, String> settings = new TreeMap<>();
    for (String key : template.stringPropertyNames()) {
      settings.put(key, template.getProperty(key).replace("@ROOT@", plainRoot.toString()));
    }
    settings.put("hive.metastore.uris", metastoreUri(thriftPort));
    settings.putAll(overrides);
    Files.createDirectories(layout.conf());
    writeXml(layout.conf().resolve("hive-site.xml"), settings);
    writeXml(layout.conf().resolve("acid-compactor-site.xml"), COMPACTOR_SETTINGS);
  }

  private static void writeXml(Path file, Map<String, String> settings) throws IOException {
    StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml.append("<!-- Written at every start of the sandbox. -->\n<configuration>\n");
    new TreeMap<>(settings)
        .forEach(
            (key, value) ->
                xml.append(
                    "  <property><name>%s</name><value>%s</value></property>%n"
                        .formatted(escaped(key), escaped(value))));
    Files.writeString(file, xml.append("</configuration>\n"));
  }

  private static String escaped(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
