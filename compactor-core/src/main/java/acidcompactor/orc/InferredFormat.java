package acidcompactor.orc;

import acidcompactor.model.CompactionException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.orc.OrcConf;
import org.apache.orc.TypeDescription;

/** Guesses a table's columns and properties from its files, for work without a metastore. */
public final class InferredFormat {
  private InferredFormat() {}

  /** The columns of the newest file that has any. Files come oldest first. */
  public static TypeDescription rowType(List<FileTraits> files) throws CompactionException {
    TypeDescription newest = TypeDescription.createStruct();
    int widest = 0;
    for (FileTraits file : files) {
      // Some engines write delete events without the table's columns.
      if (!file.rowType().getChildren().isEmpty()) {
        newest = file.rowType();
        widest = Math.max(widest, newest.getChildren().size());
      }
    }
    if (newest.getChildren().size() < widest) {
      throw CompactionException.refused(
          "An older file has more columns than the newest, "
              + newest
              + ", so the table's columns are unknown. Give them with --schema.");
    }
    return newest;
  }

  /** The properties with which a file was probably written. */
  public static Map<String, String> properties(OrcInput file) throws CompactionException {
    FileTraits traits = file.traits();
    Map<String, String> properties = new HashMap<>();
    properties.put(OrcConf.COMPRESS.getHiveConfName(), traits.codec().name());
    properties.put(
        OrcConf.ROW_INDEX_STRIDE.getHiveConfName(),
        Integer.toString(Math.max(1000, traits.rowIndexStride())));
    if (traits.bufferSize() > (Integer) OrcConf.BUFFER_SIZE.getDefaultValue()) {
      properties.put(OrcConf.BUFFER_SIZE.getHiveConfName(), Integer.toString(traits.bufferSize()));
    }
    BitSet bloom = file.bloomColumns(0);
    int offset = file.schema().getMaximumId() - traits.rowType().getMaximumId();
    List<TypeDescription> columns = traits.rowType().getChildren();
    properties.put(
        OrcConf.BLOOM_FILTER_COLUMNS.getAttribute(),
        IntStream.range(0, columns.size())
            .filter(i -> bloom.get(columns.get(i).getId() + offset))
            .mapToObj(traits.rowType().getFieldNames()::get)
            .collect(Collectors.joining(",")));
    return properties;
  }
}
