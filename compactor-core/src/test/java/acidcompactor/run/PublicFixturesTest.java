package acidcompactor.run;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.model.CompactionType;
import acidcompactor.model.RowKey;
import acidcompactor.model.Verification;
import acidcompactor.model.WriteIds;
import acidcompactor.orc.LegacyTimeZone;
import acidcompactor.testing.Folders;
import acidcompactor.testing.OrcFiles;
import acidcompactor.testing.PublicFixtures;
import acidcompactor.testing.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files of other engines and of old versions. The row counts are their authors'. */
class PublicFixturesTest {
  private static final TableFormat ANY =
      new TableFormat.FullAcid(
          Optional.empty(), Map.of(LegacyTimeZone.KEY, ZoneId.systemDefault().getId()));

  @TempDir Path table;

  private OfflineDirectory open(String name, String writeIds) throws IOException {
    Folders.copy(PublicFixtures.find(name), table);
    return Tables.open(table, ANY, WriteIds.parse("d.t:" + writeIds));
  }

  private static List<Long> countAndHash(OfflineDirectory directory) throws IOException {
    long[] totals = new long[2];
    directory.read(
        (type, row) -> {
          totals[0]++;
          totals[1] += row.hashCode();
        });
    return List.of(totals[0], totals[1]);
  }

  @ParameterizedTest
  @CsvSource({
    "acid/nation, 4, 23000",
    "acid/nation, 4:::3, 24000",
    "acid/nation, 3, 24000",
    "acid/deletes-only, 7, 0",
    "acid/streaming, 2, 4",
    "acid/streaming, 2:::1, 2",
    "acid/lowercase-fields, 3, 3",
    "acid/acid5k, 12, 5000",
    "original/alltypes, 0, 7300",
    "original/pre-gregorian, 0, 5",
    "original/char-varchar, 0, 3",
    "original/nested-nulls, 0, 7",
    "original/format-0.11, 0, 7500",
    "original/snappy, 0, 10000",
    "original/lz4, 0, 10000",
    "original/lzo, 0, 10000",
    "original/zstd, 0, 10000",
    "original/union, 0, 5077",
    "original/timestamps-1900, 0, 70000",
    "original/bloom, 0, 2098",
    "original/no-rows, 0, 0",
    "original/many-rows, 0, 1920800"
  })
  void keepsEveryRowAndId(String name, String writeIds, long rows) throws IOException {
    OfflineDirectory directory = open(name, writeIds);
    List<Long> before = countAndHash(directory);
    assertThat(before.get(0)).isEqualTo(rows);

    for (CompactionType type : CompactionType.values()) {
      if (directory.compact(Tables.COMPACTOR, type, Verification.COUNTS, false).plan().rewrites()) {
        directory.clean(false);
        assertThat(countAndHash(directory)).isEqualTo(before);
      }
    }
  }

  @Test
  void f7RewritesAFileWithLowerCaseFieldsAndNoMetadata() throws IOException {
    OfflineDirectory directory = open("acid/lowercase-fields", "4");
    new OrcFiles(1)
        .writeEvents(
            table.resolve("delete_delta_0000004_0000004_0000/bucket_00000"),
            List.of(OrcFiles.Row.delete(RowKey.synthetic(2, 0, 0, 0), 4)));

    assertThat(Tables.compact(directory, CompactionType.MAJOR).tally().rowsOut()).isEqualTo(2);

    OrcFiles.assertSoundMetadata(table.resolve("base_0000004/bucket_00000"));
  }

  @Test
  void f9ErasesTheAbortedHalfOfALoneStreamingDelta() throws IOException {
    OfflineDirectory directory = open("acid/streaming", "2:::2");

    Tables.compact(directory, CompactionType.MINOR);
    directory.clean(false);

    assertThat(Tables.rows(Tables.open(table, ANY, WriteIds.ALL_COMMITTED))).hasSize(2);
  }

  @Test
  void keepsDatesFromBeforeTheGregorianCalendar() throws IOException {
    OfflineDirectory directory = open("original/pre-gregorian", "0");

    Tables.compact(directory, CompactionType.MAJOR);

    assertThat(Tables.rows(directory).stream().map(row -> row.split("\t")[3]))
        .containsExactly("1582-10-04", "1582-10-15", "1582-10-16", "1582-10-15", "1582-10-16");
  }
}
