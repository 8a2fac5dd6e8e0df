package acidcompactor.fake;

import acidcompactor.metastore.Catalog;
import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.Features;
import acidcompactor.metastore.Leases;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.Partition;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.RequestType;
import acidcompactor.metastore.Storage;
import acidcompactor.metastore.Table;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.TableIdentity;
import acidcompactor.model.WriteId;
import acidcompactor.model.WriteIds;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** A metastore in memory, with unpartitioned tables. {@code MetastoreContract} keeps it honest. */
public final class FakeMetastore implements Metastore, Catalog {
  private final FakeTransactions transactions;
  private final FakeQueue queue;
  private final Clock clock;
  private final Map<TableName, Table> tables = new LinkedHashMap<>();

  public FakeMetastore(Clock clock) {
    this.clock = clock;
    transactions = new FakeTransactions(clock);
    queue = new FakeQueue(clock, transactions);
  }

  static MetastoreException refusal(String why) {
    return new MetastoreException("The metastore says: " + why + ".", true, null);
  }

  /** A full-ACID table with the columns of {@link OrcFiles}. */
  public TableName create(String name, Path directory, Map<String, String> properties) {
    return create(name, "file:" + directory, properties);
  }

  public TableName create(String name, String location, Map<String, String> properties) {
    TableName table = new TableName("db", name);
    Map<String, String> all = new HashMap<>(properties);
    all.put("transactional", "true");
    String orc = "org.apache.hadoop.hive.ql.io.orc.";
    tables.put(
        table,
        new Table(
            table,
            new TableIdentity(OptionalLong.of(tables.size() + 1L), clock.instant()),
            "owner",
            List.of(new Table.Column("id", "bigint"), new Table.Column("text", "string")),
            List.of(),
            new Storage(location, orc + "OrcInputFormat", orc + "OrcSerde", Map.of(), 0, List.of()),
            all,
            new WriteId(0)));
    return table;
  }

  /** Asks for a major compaction. */
  public void request(TableName table) throws MetastoreException {
    queue()
        .submit(
            new Request(Target.of(table), RequestType.MAJOR, Optional.empty(), Map.of()),
            "test-manual");
  }

  /** Empties a queue that has no live entry. */
  public void forgetHistory() {
    queue.clear();
  }

  /** What Hive's initiator does to an entry whose worker it takes for dead. */
  public void requeue(long id) {
    queue.requeue(id);
  }

  @Override
  public Catalog catalog() {
    return this;
  }

  @Override
  public FakeTransactions transactions() {
    return transactions;
  }

  @Override
  public CompactionQueue queue() {
    return queue;
  }

  @Override
  public Leases leases() {
    return transactions;
  }

  @Override
  public Features features() {
    return Features.HIVE_4;
  }

  @Override
  public Instant now() {
    return clock.instant();
  }

  @Override
  public String version() {
    return "4.1.0";
  }

  @Override
  public Optional<String> serverSetting(String key) {
    return Optional.empty();
  }

  @Override
  public List<String> databases() {
    return List.of("db");
  }

  @Override
  public Map<String, String> databaseProperties(String database) {
    return Map.of();
  }

  @Override
  public List<TableName> managedTables(String database) {
    return List.copyOf(tables.keySet());
  }

  @Override
  public Optional<Table> table(TableName name) {
    return Optional.ofNullable(tables.get(name));
  }

  @Override
  public List<String> partitionNames(TableName table) {
    return List.of();
  }

  @Override
  public List<Partition> partitions(TableName table, List<String> names) {
    return List.of();
  }

  @Override
  public void updateStatistics(
      Target target,
      Map<String, String> values,
      Predicate<Map<String, String>> plausible,
      WriteIds snapshot) {}

  @Override
  public void keepForReplication(String path) {}

  @Override
  public void close() {}
}
