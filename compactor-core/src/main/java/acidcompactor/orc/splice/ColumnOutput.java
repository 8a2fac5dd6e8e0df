package acidcompactor.orc.splice;

import acidcompactor.orc.Compressor;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.orc.OrcProto.Stream.Kind;
import org.apache.orc.impl.OutStream;
import org.apache.orc.impl.StreamName;

/** One column's streams in the stripe that is being written. */
final class ColumnOutput {
  private final Workbench bench;
  private final int column;
  private final Map<Kind, Compressor.Chunks> chunks = new EnumMap<>(Kind.class);
  private final List<OutStream> streams = new ArrayList<>();
  private final List<IntegerEncoder> encoders = new ArrayList<>();

  ColumnOutput(Workbench bench, int column) {
    this.bench = bench;
    this.column = column;
  }

  OutStream stream(Kind kind) {
    Compressor.Chunks bytes = new Compressor.Chunks();
    chunks.put(kind, bytes);
    OutStream stream = bench.compressor().stream(kind, bytes);
    streams.add(stream);
    return stream;
  }

  IntegerEncoder integers(Kind kind, boolean signed) {
    IntegerEncoder encoder =
        new IntegerEncoder(stream(kind), signed, bench.format().favoursSpeed());
    encoders.add(encoder);
    return encoder;
  }

  void drop(Kind kind) {
    chunks.remove(kind);
  }

  /** Ends the streams, and returns the size of all that have been made so far. */
  long flush() throws IOException {
    for (IntegerEncoder encoder : encoders) {
      encoder.drain();
    }
    for (OutStream stream : streams) {
      stream.flush();
    }
    return chunks.values().stream().mapToLong(Compressor.Chunks::length).sum();
  }

  Map<StreamName, Compressor.Chunks> streams() {
    Map<StreamName, Compressor.Chunks> named = new HashMap<>();
    chunks.forEach((kind, bytes) -> named.put(new StreamName(column, kind), bytes));
    return named;
  }
}
