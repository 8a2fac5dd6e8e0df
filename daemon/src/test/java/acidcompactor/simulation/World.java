package acidcompactor.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.config.Config;
import acidcompactor.fake.FakeMetastore;
import acidcompactor.fake.FakeTransactions;
import acidcompactor.fake.Intercepted;
import acidcompactor.fake.ManualClock;
import acidcompactor.metastore.Ending;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.metastore.Request;
import acidcompactor.metastore.RequestType;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.CompactionType;
import acidcompactor.model.DataFile;
import acidcompactor.model.Listing;
import acidcompactor.model.Snapshot;
import acidcompactor.model.TableKind;
import acidcompactor.model.TxnId;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteIds;
import acidcompactor.plan.DirectorySelector;
import acidcompactor.plan.Replacement;
import acidcompactor.plan.Selection;
import acidcompactor.run.OfflineDirectory;
import acidcompactor.storage.Lister;
import acidcompactor.testing.Folders;
import acidcompactor.testing.RandomTable;
import acidcompactor.testing.RandomTable.Fate;
import acidcompactor.testing.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.FileSystem;

/** Writers, readers and two daemons on one table, in an order that a seed decides. */
final class World {
  private static final Duration LONG_TIME = Duration.ofMinutes(10);
  private static final int ROUNDS_TO_SETTLE = 5;

  private final ManualClock clock = new ManualClock();
  private final FakeMetastore metastore = new FakeMetastore(clock);
  private final FakeTransactions transactions = metastore.transactions();
  private final Map<Long, TxnId> openWrites = new TreeMap<>();
  private final Deque<OpenReader> readers = new ArrayDeque<>();
  private final Path directory;
  private final Random random;
  private final RandomTable table;
  private final TableName name;
  private final Config config;
  private final Faults faults;
  private final Supplier<SimulatedDaemon> startFaulty;
  private final SimulatedDaemon healthy;
  private SimulatedDaemon faulty;
  private long lastWrite;

  /** A query: its snapshot, the files that it has listed, and the rows that it must get. */
  private record OpenReader(
      TxnId txn, OfflineDirectory view, List<DataFile> files, List<String> rows) {}

  World(Path directory, long seed, Faults.Kind kind, int step, UnaryOperator<Metastore> daemonsView)
      throws IOException {
    this.directory = directory;
    random = new Random(seed);
    table = new RandomTable(directory, random, 12);
    name = metastore.create("t", directory, Map.of("orc.compress.size", "4096"));
    Map<String, String> settings =
        Map.ofEntries(
            Map.entry("hive.compactor.delta.num.threshold", "2"),
            Map.entry("hive.compactor.delta.pct.threshold", "100"),
            Map.entry("hive.compactor.aborted.txn.time.threshold", "0"),
            Map.entry("hive.compactor.initiator.failed.retry.time", "1m"),
            Map.entry("hive.compactor.cleaner.retention.time.seconds", "0"),
            Map.entry("hive.compactor.cleaner.retry.retention.time", "1s"),
            Map.entry("acid.compactor.cleaner.query.grace", "0"),
            Map.entry("acid.compactor.single.rename", "" + (seed % 3 == 0)));
    config = new Config(List.of(new Config.Layer("the simulation", settings)));
    faults = new Faults(kind, step, this::pause);
    FileSystem disk = Folders.location(directory).fs();
    Metastore seen = daemonsView.apply(metastore);
    boolean atomicRename = seed % 2 == 0;
    startFaulty =
        () ->
            new SimulatedDaemon(
                new Intercepted(
                    seen, (method, call) -> faults.around(method, call, Intercepted::outage)),
                new SimulatedDisk(disk, faults, atomicRename),
                config,
                clock);
    faulty = startFaulty.get();
    healthy =
        new SimulatedDaemon(
            seen, new SimulatedDisk(disk, new Faults(kind, -1, () -> {}), true), config, clock);
  }

  Faults faults() {
    return faults;
  }

  void play() throws IOException {
    if (random.nextInt(3) == 0) {
      table.addOriginals();
    }
    for (CompactionType type : CompactionType.values()) {
      table.insert(Fate.COMMITTED);
      table.insert(random.nextBoolean() ? Fate.ABORTED : Fate.COMMITTED);
      table.change(Fate.COMMITTED);
      write();
      openReader();
      request(type);
      runFaulty();
      write();
      openReader();
      table.settleOpenWrites();
      tellMetastore();
      closeReader();
      runFaulty();
      closeReader();
      runFaulty();
    }
    settle();
  }

  private void write() throws IOException {
    Fate fate = Fate.values()[random.nextInt(6) % 4 % 3];
    switch (random.nextInt(7)) {
      case 0, 1 -> table.insert(fate);
      case 2, 3 -> table.change(fate);
      case 4, 5 -> table.stream(fate);
      default -> table.overwrite(fate);
    }
    tellMetastore();
  }

  private void tellMetastore() throws IOException {
    WriteIds truth = table.writeIds();
    while (lastWrite < truth.highWatermark()) {
      openWrites.put(++lastWrite, transactions.beginWrite(name));
    }
    for (long id : List.copyOf(openWrites.keySet())) {
      if (truth.isCommitted(id)) {
        transactions.commit(openWrites.remove(id));
      } else if (truth.aborted().contains(id)) {
        transactions.abort(openWrites.remove(id));
      }
    }
  }

  private void request(CompactionType type) throws IOException {
    metastore
        .queue()
        .submit(
            new Request(Target.of(name), RequestType.of(type), Optional.empty(), Map.of()),
            "test-manual");
  }

  private void openReader() throws IOException {
    TxnId txn = transactions.open("reader");
    Txns txns = transactions.snapshot();
    OfflineDirectory view =
        new OfflineDirectory(
            Folders.location(directory),
            Tables.format(Map.of()),
            transactions.writeIds(name, txns),
            txns);
    readers.add(
        new OpenReader(
            txn,
            view,
            view.select().current().files(),
            Tables.lines(table.liveRows(table.writeIds()))));
  }

  private void closeReader() throws IOException {
    check(readers.element());
    transactions.commit(readers.remove().txn);
  }

  private void check(OpenReader reader) throws IOException {
    reader.files.forEach(
        file -> assertThat(directory.resolve(file.path())).as("a listed file").exists());
    assertThat(Tables.rows(reader.view)).as("a reader's rows").isEqualTo(reader.rows);
  }

  /** A reader that starts now, which also shows any abort that was forgotten too soon. */
  private void checkNewReader() throws IOException {
    openReader();
    check(readers.getLast());
    transactions.commit(readers.removeLast().txn);
  }

  private void runFaulty() throws IOException {
    try {
      faulty.cycle();
    } catch (Faults.Killed e) {
      checkNewReader();
      faults.restart();
      faulty = startFaulty.get();
      // The new process must notice the silence by itself.
      faulty.cycle();
      clock.advance(Duration.ofSeconds(61));
    }
    checkNewReader();
  }

  /** While one daemon sleeps, life goes on, and the other takes its work over. */
  private void pause() throws IOException {
    checkNewReader();
    transactions.timeOutCompactions();
    table.insert(Fate.COMMITTED);
    tellMetastore();
    for (int round = 0; round < 3; round++) {
      clock.advance(LONG_TIME);
      healthy.cycle();
      // Old readers end, so that the cleaner too gets its turn before the sleeper wakes.
      for (int left = round == 1 ? readers.size() : 0; left > 0; left--) {
        closeReader();
        openReader();
      }
    }
  }

  private void runUntilQuiet() throws IOException {
    for (int round = 0; round < ROUNDS_TO_SETTLE; round++) {
      clock.advance(LONG_TIME);
      transactions.timeOutCompactions();
      faulty.cycle();
    }
    checkNewReader();
    assertThat(metastore.queue().all())
        .as("the queue")
        .allMatch(entry -> entry.times().ended().isPresent());
  }

  private void settle() throws IOException {
    faults.disarm();
    runUntilQuiet();
    Listing listing = Lister.list(Folders.location(directory));
    Txns txns = transactions.snapshot();
    Selection selection =
        DirectorySelector.select(
            listing,
            Snapshot.settled(transactions.writeIds(name, txns), txns),
            TableKind.FULL_ACID);
    assertThat(listing.staging()).as("work directories").isEmpty();
    assertThat(selection.aborted()).as("aborted directories").isEmpty();
    assertThat(Replacement.in(selection)).as("garbage").allMatch(Replacement::hidesNothing);
    List<QueueEntry> entries = metastore.queue().all();
    assertThat(entries.get(entries.size() - 1).endedAs(Ending.HANDED_BACK))
        .as("a lost request")
        .isFalse();

    // Nothing that the faults left may keep the next compaction from tidying everything.
    table.insert(Fate.COMMITTED);
    tellMetastore();
    request(CompactionType.MAJOR);
    runUntilQuiet();
    assertThat(transactions.list()).as("transactions on record").isEmpty();
    assertThat(Folders.names(directory))
        .as("the directory")
        .singleElement()
        .asString()
        .startsWith("base_");
  }
}
