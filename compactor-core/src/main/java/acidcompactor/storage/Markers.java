package acidcompactor.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import acidcompactor.model.DirectoryName;
import acidcompactor.model.TableKind;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The small hidden files that describe a base or delta. */
final class Markers {
  static final String VERSION = "_orc_acid_version";
  static final String METADATA = "_metadata_acid";

  private static final Pattern COMPACTED = Pattern.compile("\"dataFormat\"\\s*:\\s*\"compacted\"");

  private Markers() {}

  static boolean saysCompacted(FileSystem fs, Path metadata) throws IOException {
    try (InputStream in = fs.open(metadata)) {
      return COMPACTED.matcher(new String(in.readNBytes(4096), UTF_8)).find();
    }
  }

  static void write(Staging staging, DirectoryName output, TableKind kind) throws IOException {
    if (kind == TableKind.FULL_ACID) {
      write(staging, output + "/" + VERSION, "2");
    }
    if (output.isBase()) {
      write(
          staging,
          output + "/" + METADATA,
          "{\"thisFileVersion\":\"0\",\"dataFormat\":\"compacted\"}");
    }
  }

  private static void write(Staging staging, String path, String text) throws IOException {
    try (OutputStream out = staging.create(path)) {
      out.write(text.getBytes(UTF_8));
    }
  }
}
