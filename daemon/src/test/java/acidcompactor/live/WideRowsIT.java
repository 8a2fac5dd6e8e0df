package acidcompactor.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.testing.OrcFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.SchemaEvolution;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows that would not fit in the heap a full batch at a time. */
class WideRowsIT {
  private static final int ROWS = 300;

  @TempDir Path table;

  @ParameterizedTest
  @CsvSource({"ZLIB, counts", "SNAPPY, full"})
  void megabyteRowsCompactInASmallHeap(String codec, String verification) throws Exception {
    TypeDescription schema = SchemaEvolution.createEventSchema(OrcFiles.COLUMNS);
    Path file = table.resolve("delta_0000001_0000001_0000/bucket_00000");
    try (Writer writer =
        new OrcFiles(1, Map.of("orc.compress.size", "262144", "orc.dictionary.key.threshold", "0"))
            .create(file, schema)) {
      VectorizedRowBatch batch = schema.createRowBatch(1);
      ColumnVector[] row = ((StructColumnVector) batch.cols[5]).fields;
      for (OrcFiles.Row insert : OrcFiles.inserts(1, ROWS)) {
        long[] head = {0, 1, insert.key().bucket(), insert.key().rowId(), 1};
        for (int i = 0; i < head.length; i++) {
          ((LongColumnVector) batch.cols[i]).vector[0] = head[i];
        }
        byte[] text = (insert.id() + " ").repeat(125_000).getBytes(UTF_8);
        ((BytesColumnVector) row[1]).setRef(0, text, 0, text.length);
        batch.size = 1;
        writer.addRowBatch(batch);
      }
    }
    new OrcFiles(1)
        .writeEvents(
            table.resolve("delete_delta_0000002_0000002_0000/bucket_00000"),
            List.of(OrcFiles.Row.delete(OrcFiles.inserts(1, 1).get(0).key(), 2)));

    try (Launched command =
        Launched.start(
            Map.of("ACID_COMPACTOR_OPTS", "-Xmx192m"),
            "dir",
            "compact",
            table,
            "--type=major",
            "--assume-committed",
            "--json",
            "--verify=" + verification,
            "--set=orc.compress=" + codec)) {
      assertThat(command.succeeds()).contains("\"rowsOut\":" + (ROWS - 1));
    }
  }
}
