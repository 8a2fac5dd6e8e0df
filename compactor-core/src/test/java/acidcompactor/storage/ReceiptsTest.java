package acidcompactor.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import acidcompactor.model.CompactionType;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.Receipt;
import acidcompactor.model.TableIdentity;
import acidcompactor.model.TxnId;
import acidcompactor.model.Verification;
import acidcompactor.run.OfflineDirectory;
import acidcompactor.testing.Folders;
import acidcompactor.testing.HiveFixture;
import acidcompactor.testing.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReceiptsTest {
  /** As version 1 stores it, which every later release must read. */
  private static final String STORED =
      """
      {"version":1,"origin":{"target":"db.t/p=1","tableId":7,"tableCreated":"2026-01-01T00:00:00Z",
      "compaction":3,"txn":9},"type":"major","verification":"counts",
      "started":"2026-01-02T00:00:00Z","finished":"2026-01-02T00:00:01Z",
      "rowsIn":5,"rowsOut":4,"deletesIn":1,"deletesOut":0,"outputs":["base_2_v9"],
      "files":[{"path":"base_2_v9/bucket_00000","length":700,"crc32c":4000000000}],
      "inputs":[{"path":"delta_2_2_0/bucket_00000","length":600,"modified":20}],
      "superseded":[{"path":"000000_0","length":300,"modified":10}],"addedLater":true}
      """;

  private static final DirectoryName BASE = DirectoryName.parse("base_2_v9").orElseThrow();

  @TempDir Path table;

  private Optional<Receipt> read(String json) throws IOException {
    Files.writeString(
        Files.createDirectories(table.resolve(BASE.text())).resolve(Receipts.NAME), json);
    return Receipts.read(Folders.location(table), BASE);
  }

  @Test
  void readsVersion1() throws IOException {
    assertThat(read(STORED))
        .contains(
            new Receipt(
                Optional.of(
                    new Receipt.Origin(
                        new TableIdentity(
                            OptionalLong.of(7), Instant.parse("2026-01-01T00:00:00Z")),
                        "db.t/p=1",
                        3,
                        new TxnId(9))),
                CompactionType.MAJOR,
                List.of(BASE),
                List.of(new Receipt.Written("base_2_v9/bucket_00000", 700, 4_000_000_000L)),
                List.of(new Receipt.Seen("delta_2_2_0/bucket_00000", 600, 20)),
                List.of(new Receipt.Seen("000000_0", 300, 10)),
                new Receipt.Rows(5, 4, 1, 0),
                Verification.COUNTS,
                Instant.parse("2026-01-02T00:00:00Z"),
                Instant.parse("2026-01-02T00:00:01Z")));
  }

  @Test
  void ignoresOneThatProvesNothingAboutItsDirectory() throws IOException {
    assertThat(read(STORED.replace("\"version\":1", "\"version\":2"))).isEmpty();
    assertThat(read(STORED.replace("base_2_v9", "base_2_v8"))).isEmpty();
    assertThat(read(STORED.replace("\"files\"", "\"lost\""))).isEmpty();
    assertThat(read(STORED.substring(0, 100))).isEmpty();
    assertThat(read("")).isEmpty();
  }

  @Test
  void bothHalvesOfAMinorCompactionVouchForEachOther() throws IOException {
    HiveFixture fixture = HiveFixture.named("updates");
    OfflineDirectory directory = fixture.open(fixture.copyTo(table));
    List<DirectoryName> outputs = Tables.compact(directory, CompactionType.MINOR).outputs();
    Receipt receipt = Receipts.read(Folders.location(table), outputs.get(0)).orElseThrow();
    for (Receipt.Written file : receipt.files()) {
      CRC32C checksum = new CRC32C();
      checksum.update(Files.readAllBytes(table.resolve(file.path())));
      assertThat(file.crc32c()).isEqualTo(checksum.getValue());
    }

    Folders.delete(table.resolve(outputs.get(1).text()));
    Map<String, Integer> before = Folders.fingerprint(table);

    assertThatThrownBy(() -> directory.clean(false))
        .hasMessageContainingAll(outputs.get(1) + "/bucket_00000", "is missing");
    assertThatThrownBy(() -> Tables.compact(directory, CompactionType.MAJOR))
        .hasMessageContaining("is missing");
    assertThat(Folders.fingerprint(table)).isEqualTo(before);
  }
}
