package acidcompactor.run;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.model.CompactionType;
import acidcompactor.model.RowKey;
import acidcompactor.model.Tally;
import acidcompactor.model.Verification;
import acidcompactor.model.WriteIds;
import acidcompactor.orc.OrcInput;
import acidcompactor.orc.OrcProperties;
import acidcompactor.storage.Location;
import acidcompactor.testing.Folders;
import acidcompactor.testing.OrcFiles;
import acidcompactor.testing.OrcFiles.Row;
import acidcompactor.testing.Tables;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.RecordReaderImpl;
import org.apache.orc.impl.SchemaEvolution;
import org.apache.orc.util.BloomFilterUtf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which stripes are copied, and what the file around them says. */
class StripeCopyTest {
  private static final Map<String, String> SMALL_STRIPES = Map.of("orc.stripe.size", "2048");

  @TempDir Path table;

  private Path delta(long id) {
    return table.resolve("delta_%07d_%07d_0000/bucket_00000".formatted(id, id));
  }

  private Path base(long id) {
    return table.resolve("base_%07d/bucket_00000".formatted(id));
  }

  private void writeTwoDeltas(OrcFiles writer) throws IOException {
    writer.writeEvents(delta(1), OrcFiles.inserts(1, 3000));
    writer.writeEvents(delta(2), OrcFiles.inserts(2, 3000));
  }

  private Tally major(Map<String, String> properties) throws IOException {
    Map<String, String> all = new HashMap<>(SMALL_STRIPES);
    all.putAll(properties);
    return Tables.compact(Tables.open(table, all), CompactionType.MAJOR).tally();
  }

  @Test
  void copiesAnUntouchedStripeByteForByte() throws IOException {
    writeTwoDeltas(new OrcFiles(1000));
    new OrcFiles(10)
        .writeEvents(
            table.resolve("delete_delta_0000003_0000003_0000/bucket_00000"),
            List.of(Row.delete(RowKey.synthetic(1, 0, 0, 1999), 3)));

    Tally tally = major(Map.of());

    assertThat(tally.stripesCopied()).isEqualTo(5);
    assertThat(tally.stripesRewritten()).isEqualTo(1);
    assertThat(stripeBytes(base(3), 2)).isEqualTo(stripeBytes(delta(1), 2));
    try (Reader reader = OrcFiles.open(base(3))) {
      IntegerColumnStatistics ids = (IntegerColumnStatistics) reader.getStatistics()[7];
      assertThat(ids.getNumberOfValues()).isEqualTo(5999);
      assertThat(ids.getMinimum()).isEqualTo(1_000_000);
      assertThat(ids.getMaximum()).isEqualTo(2_002_999);
      assertThat(ids.hasNull()).isFalse();
      assertThat(reader.getStatistics()[8].hasNull()).isTrue();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "orc.compress, SNAPPY",
    "orc.compress, ZSTD",
    "orc.compress, LZ4",
    "orc.compress, LZO",
    "orc.compress, NONE",
    "orc.compress.size, 1024",
    "orc.row.index.stride, 2000",
    "orc.bloom.filter.columns, text",
    "orc.write.format, 0.11"
  })
  void copiesOnlyWhatHonoursTheTablesProperties(String key, String value) throws IOException {
    writeTwoDeltas(new OrcFiles(1000));

    assertThat(major(Map.of(key, value)).stripesCopied()).isZero();

    new OrcFiles(1000, Map.of(key, value)).writeEvents(delta(3), OrcFiles.inserts(3, 1000));
    assertThat(major(Map.of(key, value)).stripesRewritten()).isZero();
  }

  @Test
  void appliesTheTablesProperties() throws IOException {
    writeTwoDeltas(new OrcFiles(1000));

    major(
        Map.of(
            "orc.compress", "snappy",
            "orc.compress.size", "2048",
            "orc.row.index.stride", "2000",
            "orc.bloom.filter.columns", "text"));

    Location base = Folders.location(base(2).getParent());
    try (OrcInput output =
        OrcInput.open(
            base, "bucket_00000", Files.size(base(2)), new OrcProperties(Map.of()), true)) {
      assertThat(output.traits().codec()).isEqualTo(CompressionKind.SNAPPY);
      assertThat(output.traits().bufferSize()).isEqualTo(2048);
      assertThat(output.traits().rowIndexStride()).isEqualTo(2000);
      assertThat(output.bloomColumns(0).stream()).containsExactly(8);
      assertThat(output.stripes()).hasSizeGreaterThan(1);
    }
  }

  @Test
  void mergesTinyStripes() throws IOException {
    writeTwoDeltas(new OrcFiles(100));

    Tables.compact(Tables.open(table, Map.of()), CompactionType.MAJOR);

    try (Reader reader = OrcFiles.open(base(2))) {
      assertThat(reader.getStripes()).hasSize(1);
      assertThat(reader.getCompressionKind()).isEqualTo(CompressionKind.ZLIB);
    }
  }

  @Test
  void stripesStayWellSizedOverAHundredRoundsOfAppending() throws IOException {
    OfflineDirectory directory = Tables.open(table, Map.of("orc.stripe.size", "1048576"));
    Random random = new Random(1);
    for (int id = 1; id <= 100; id++) {
      new OrcFiles(1000)
          .writeEvents(
              delta(id),
              OrcFiles.inserts(id, 500).stream()
                  .map(row -> Row.insert(row.key(), random.nextInt(1 << 30)))
                  .toList());
      directory.compact(Tables.COMPACTOR, CompactionType.MAJOR, Verification.COUNTS, false);
      directory.clean(false);
    }

    try (Reader reader = OrcFiles.open(base(100))) {
      List<StripeInformation> stripes = reader.getStripes();
      assertThat(reader.getNumberOfRows()).isEqualTo(50_000);
      assertThat(stripes.subList(0, stripes.size() - 1))
          .isNotEmpty()
          .allMatch(s -> s.getLength() >= 1048576 / 16);
    }
  }

  @Test
  void aDeletedValueIsErasedFromDictionariesStatisticsAndBloomFilters() throws IOException {
    Map<String, String> plain = Map.of("orc.compress", "NONE", "orc.bloom.filter.columns", "text");
    // The only row whose text is "v9", which also makes it its stripe's maximum.
    List<Row> rows = new ArrayList<>(OrcFiles.inserts(1, 2000));
    rows.replaceAll(row -> Row.insert(row.key(), row.key().rowId() == 1500 ? 9 : 1));
    new OrcFiles(1000, plain).writeEvents(delta(1), rows);
    new OrcFiles(1)
        .writeEvents(
            table.resolve("delete_delta_0000002_0000002_0000/bucket_00000"),
            List.of(Row.delete(rows.get(1500).key(), 2)));
    assertThat(tracesOfV9(delta(1))).containsExactly(true, true);

    assertThat(major(plain).stripesCopied()).isEqualTo(1);
    Tables.open(table, plain).clean(false);

    assertThat(Folders.names(table)).containsExactly("base_0000002");
    assertThat(tracesOfV9(base(2))).containsExactly(false, false);
  }

  /** Whether the text is in the file's bytes, and whether the last stripe's Bloom filter has it. */
  private static List<Boolean> tracesOfV9(Path file) throws IOException {
    try (Reader reader = OrcFiles.open(file);
        RecordReaderImpl rows = (RecordReaderImpl) reader.rows()) {
      boolean[] all = new boolean[9];
      Arrays.fill(all, true);
      OrcProto.BloomFilter filter =
          rows.readRowIndex(1, all, all).getBloomFilterIndex()[8].getBloomFilter(0);
      long[] bits = new long[filter.getUtf8Bitset().size() / Long.BYTES];
      filter
          .getUtf8Bitset()
          .asReadOnlyByteBuffer()
          .order(ByteOrder.LITTLE_ENDIAN)
          .asLongBuffer()
          .get(bits);
      return List.of(
          Files.readString(file, StandardCharsets.ISO_8859_1).contains("v9"),
          new BloomFilterUtf8(bits, filter.getNumHashFunctions()).testString("v9"));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void twoThreadsRecodeOneLargeStripeWithoutLosingOrDoublingARow(boolean original)
      throws IOException {
    List<Row> rows = new ArrayList<>(OrcFiles.inserts(original ? 0 : 1, 160_001));
    if (original) {
      new OrcFiles(200_000).writePlain(table.resolve("000000_0"), rows);
    } else {
      new OrcFiles(200_000).writeEvents(delta(1), rows);
    }
    // One on each side of the cut, in the batch that it divides.
    List<Row> deletes =
        List.of(Row.delete(rows.remove(87_990).key(), 2), Row.delete(rows.remove(88_005).key(), 2));
    new OrcFiles(9)
        .writeEvents(table.resolve("delete_delta_0000002_0000002_0000/bucket_00000"), deletes);

    Tables.compact(Tables.open(table, Map.of("orc.compress", "SNAPPY")), CompactionType.MAJOR);

    assertThat(Tables.rows(Tables.open(table, Map.of()))).isEqualTo(Tables.lines(rows));
    OrcFiles.assertSoundMetadata(base(2));
    try (Reader reader = OrcFiles.open(base(2))) {
      assertThat(reader.getStripes()).hasSize(2);
    }
  }

  @Test
  void ignoresAWrongKeyIndex() throws IOException {
    List<Row> rows = new ArrayList<>(OrcFiles.inserts(1, 1500));
    rows.addAll(OrcFiles.inserts(2, 1500));
    // Plausible by the statistics, yet each entry is too low.
    Map<String, String> wrong =
        Map.of("hive.acid.key.index", "1,536870912,9;2,536870912,9;2,536870912,600;");
    new OrcFiles(1000).writeEvents(base(2), rows, wrong);
    new OrcFiles(10)
        .writeEvents(
            table.resolve("delete_delta_0000003_0000003_0000/bucket_00000"),
            List.of(Row.delete(rows.remove(2900).key(), 3)));

    assertThat(major(Map.of()).stripesCopied()).isEqualTo(2);

    OrcFiles.assertSoundMetadata(base(3));
    assertThat(Tables.rows(Tables.open(table, Map.of()))).isEqualTo(Tables.lines(rows));
  }

  @Test
  void leavesOutADecimalSumThatOverflowedInACopiedStripe() throws IOException {
    TypeDescription columns = TypeDescription.fromString("struct<d:decimal(38,0)>");
    TypeDescription schema = SchemaEvolution.createEventSchema(columns);
    for (int id = 1; id <= 2; id++) {
      try (Writer writer = new OrcFiles(1).create(delta(id), schema)) {
        VectorizedRowBatch batch = schema.createRowBatch();
        for (batch.size = 0; batch.size < 3; batch.size++) {
          ((LongColumnVector) batch.cols[1]).vector[batch.size] = id;
          ((LongColumnVector) batch.cols[3]).vector[batch.size] = batch.size;
          ((LongColumnVector) batch.cols[4]).vector[batch.size] = id;
          ((DecimalColumnVector) ((StructColumnVector) batch.cols[5]).fields[0])
              .set(batch.size, HiveDecimal.create(id == 1 ? "9".repeat(38) : "1"));
        }
        writer.addRowBatch(batch);
      }
    }
    TableFormat format = new TableFormat.FullAcid(Optional.of(columns), SMALL_STRIPES);

    Tally tally =
        Tables.compact(Tables.open(table, format, WriteIds.ALL_COMMITTED), CompactionType.MAJOR)
            .tally();

    assertThat(tally.stripesCopied()).isEqualTo(2);
    try (Reader reader = OrcFiles.open(base(2))) {
      var decimals = reader.getOrcProtoFileStatistics().get(7).getDecimalStatistics();
      assertThat(decimals.hasSum()).isFalse();
      assertThat(decimals.getMinimum()).isEqualTo("1");
    }
  }

  private static byte[] stripeBytes(Path file, int index) throws IOException {
    try (Reader reader = OrcFiles.open(file)) {
      StripeInformation stripe = reader.getStripes().get(index);
      int start = (int) stripe.getOffset();
      return Arrays.copyOfRange(Files.readAllBytes(file), start, start + (int) stripe.getLength());
    }
  }
}
