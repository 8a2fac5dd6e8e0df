package acidcompactor.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConfigTest {
  @TempDir Path folder;

  private void write(String file, String... pairs) throws IOException {
    StringBuilder xml =
        new StringBuilder((char) 0xFEFF + "<?xml version=\"1.0\"?>\r\n<configuration>");
    for (String pair : pairs) {
      xml.append(
          "<property><name>%s</name>\r\n<value>%s</value></property>"
              .formatted((Object[]) pair.split("=")));
    }
    Files.writeString(folder.resolve(file), xml + "</configuration>");
  }

  private Config load() {
    return new Config(SiteFiles.read(List.of(folder)));
  }

  @Test
  void readsAStockSiteFile() throws IOException {
    write(
        "hive-site.xml",
        "host=hms_1",
        "hive.metastore.uris= thrift://${host}:9083,\n thrift://other ",
        "hive.compactor.worker.threads=7",
        "metastore.compactor.worker.threads= 3 ",
        "hive.compactor.check.interval=5m",
        "hive.compactor.cleaner.run.interval=250",
        "hive.compactor.delta.pct.threshold=0.25f",
        "hive.compactor.cleaner.on=FALSE");

    Config config = load();

    assertThat(config.get(Settings.METASTORE_URIS))
        .containsExactly(URI.create("thrift://hms_1:9083"), URI.create("thrift://other:9083"));
    assertThat(config.get(Settings.WORKER_THREADS)).isEqualTo(3);
    assertThat(config.get(Settings.CHECK_INTERVAL)).isEqualTo(Duration.ofMinutes(5));
    assertThat(config.get(Settings.CLEANER_INTERVAL)).isEqualTo(Duration.ofMillis(250));
    assertThat(config.get(Settings.DELTA_FRACTION)).isEqualTo(0.25);
    assertThat(config.get(Settings.CLEANER_ON)).isFalse();
    assertThat(config.get(Settings.RETENTION)).isEqualTo(Duration.ofSeconds(300));
  }

  @Test
  void ourFileWinsOverHivesWhateverTheSpellingOrOrder() throws IOException {
    write("hive-site.xml", "metastore.compactor.initiator.on=false");
    write("acid-compactor-site.xml", "hive.compactor.initiator.on=true");
    List<Path> oursFirst =
        List.of(folder.resolve("acid-compactor-site.xml"), folder.resolve("hive-site.xml"));

    assertThat(new Config(SiteFiles.read(oursFirst)).get(Settings.INITIATOR_ON)).isTrue();
  }

  @Test
  void namesEveryBadValueWithItsFile() throws IOException {
    write("hive-site.xml", "hive.compactor.worker.threads=many", "acid.compactor.verify=some");

    assertThatThrownBy(this::load)
        .isInstanceOf(ConfigException.class)
        .hasMessageContainingAll(
            "hive.compactor.worker.threads is 'many' in " + folder.resolve("hive-site.xml"),
            "must be counts or full");
  }

  @Test
  void namesAFileThatIsNotXml() throws IOException {
    Files.writeString(folder.resolve("hive-site.xml"), "<configuration><property>");

    assertThatThrownBy(this::load).hasMessageContaining("hive-site.xml is not a valid site file");
  }

  @Test
  void theManualListsEverySetting() throws IOException {
    String table =
        Settings.all().stream()
            .map(
                s ->
                    "| `%s` | %s | %s |\n"
                        .formatted(
                            s.key(),
                            s.defaultText().isEmpty() ? "none" : "`" + s.defaultText() + "`",
                            s.help()))
            .collect(Collectors.joining());
    Files.writeString(Path.of("target", "settings-table.md"), table);

    assertThat(Path.of(System.getProperty("project.root"), "docs", "settings.md"))
        .content(UTF_8)
        .as("docs/settings.md should hold daemon/target/settings-table.md")
        .contains(table);
  }
}
