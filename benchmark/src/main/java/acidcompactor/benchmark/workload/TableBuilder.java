package acidcompactor.benchmark.workload;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.io.AcidOutputFormat;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.apache.hadoop.hive.ql.io.BucketCodec;
import org.apache.hadoop.hive.ql.io.RecordIdentifier;
import org.apache.hadoop.hive.ql.io.RecordUpdater;
import org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * Writes a table through the class that Hive's own statements write with, a write id per call, and
 * keeps a digest of the rows that a reader should see at the end.
 */
final class TableBuilder {
  private final Configuration conf;
  private final Path directory;
  private final List<FieldSchema> columns;
  private final int buckets;
  private final LineItems rows;
  private final Map<Integer, List<RowKey>> doomed = new HashMap<>();
  private Digest surviving = Digest.EMPTY;
  private long writeId;

  TableBuilder(Configuration conf, Path directory, Workload workload, LineItems rows) {
    this.conf = conf;
    this.directory = directory;
    this.columns = workload.columns();
    this.buckets = workload.buckets();
    this.rows = rows;
  }

  /** {@code fate} puts each row id in a group that a later call removes, or in none. */
  void base(long count, LongFunction<OptionalInt> fate) throws IOException {
    writeId++;
    for (int bucket = 0; bucket < buckets; bucket++) {
      writeRows(options(0).writingBase(true).bucket(bucket), count / buckets, fate);
    }
  }

  void insert(long count, LongFunction<OptionalInt> fate) throws IOException {
    writeId++;
    writeRows(options(0), count, fate);
  }

  void delete(int group) throws IOException {
    writeId++;
    writeDeletes(group);
  }

  /** As in Hive 4: statement 0 deletes the rows, and statement 1 inserts their successors. */
  void update(int group) throws IOException {
    writeId++;
    int count = writeDeletes(group);
    writeRows(options(1), count, rowId -> OptionalInt.empty());
  }

  Digest finish() throws IOException {
    if (!doomed.isEmpty()) {
      throw new IllegalStateException("The workload never removes groups " + doomed.keySet());
    }
    FileSystem fs = directory.getFileSystem(conf);
    for (FileStatus written : fs.listStatus(directory)) {
      AcidUtils.OrcAcidVersion.writeVersionFile(written.getPath(), fs);
    }
    return surviving;
  }

  private void writeRows(
      AcidOutputFormat.Options options, long count, LongFunction<OptionalInt> fate)
      throws IOException {
    int bucketProperty = BucketCodec.V1.encode(options);
    RecordUpdater writer = open(options.inspector(inspector(false)));
    for (long rowId = 0; rowId < count; rowId++) {
      List<Object> row = rows.next(columns.size());
      writer.insert(writeId, row);
      RowKey key = new RowKey(writeId, bucketProperty, rowId);
      OptionalInt group = fate.apply(rowId);
      if (group.isPresent()) {
        doomed.computeIfAbsent(group.getAsInt(), unused -> new ArrayList<>()).add(key);
      } else {
        surviving = surviving.plus(RowHash.ofGenerated(key, row));
      }
    }
    writer.close(false);
  }

  private int writeDeletes(int group) throws IOException {
    List<RowKey> keys = doomed.remove(group);
    if (keys == null) {
      return 0;
    }
    Object[] row = new Object[1 + columns.size()];
    Map<Integer, List<RowKey>> byBucket =
        keys.stream()
            .collect(
                Collectors.groupingBy(key -> BucketCodec.V1.decodeWriterId(key.bucketProperty())));
    for (Map.Entry<Integer, List<RowKey>> bucket : byBucket.entrySet()) {
      RecordUpdater writer =
          open(options(0).bucket(bucket.getKey()).inspector(inspector(true)).recordIdColumn(0));
      for (RowKey key : bucket.getValue()) {
        row[0] = List.<Object>of(key.writeId(), key.bucketProperty(), key.rowId());
        writer.delete(writeId, Arrays.asList(row));
      }
      writer.close(false);
    }
    return keys.size();
  }

  private RecordUpdater open(AcidOutputFormat.Options options) throws IOException {
    return new OrcOutputFormat().getRecordUpdater(directory, options);
  }

  private AcidOutputFormat.Options options(int statement) {
    Properties properties = new Properties();
    properties.putAll(HiveSetup.tableProperties());
    return new AcidOutputFormat.Options(conf)
        .tableProperties(properties)
        .finalDestination(directory)
        .bucket(0)
        .attemptId(0)
        .statementId(statement)
        .minimumWriteId(writeId)
        .maximumWriteId(writeId);
  }

  private ObjectInspector inspector(boolean withRowId) {
    List<String> names = new ArrayList<>();
    List<ObjectInspector> fields = new ArrayList<>();
    if (withRowId) {
      names.add("ROW__ID");
      fields.add(RecordIdentifier.StructInfo.oi);
    }
    for (FieldSchema column : columns) {
      names.add(column.getName());
      fields.add(
          TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(
              TypeInfoUtils.getTypeInfoFromTypeString(column.getType())));
    }
    return ObjectInspectorFactory.getStandardStructObjectInspector(names, fields);
  }
}
