package acidcompactor.benchmark.live;

import acidcompactor.benchmark.contender.Measurement;
import acidcompactor.benchmark.contender.Meter;
import acidcompactor.benchmark.result.Repeats;
import acidcompactor.benchmark.result.Result;
import acidcompactor.benchmark.workload.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.thrift.TException;

/** The initiator's first pass, an idle one and one after a single write, as its log gives them. */
public final class InitiatorPasses {
  public static final String LABEL = "initiator";

  private static final String DATABASE = "partitioned";
  private static final Pattern PASS =
      Pattern.compile("pass took (\\d+) ms, (\\d+) metastore calls and (\\d+) listings");
  private static final List<String> KINDS = List.of("first", "idle", "one-write");
  // With many more, Derby overflows its stack.
  private static final int PARTITIONS_A_CALL = 100;

  private final Site site;
  private final Repeats repeats;

  private record Pass(Measurement cost, long calls, long listings) {}

  public InitiatorPasses(Site site, Repeats repeats) {
    this.site = site;
    this.repeats = repeats;
  }

  public List<Result> run() throws IOException, InterruptedException, TException {
    repeats.progress().accept(LABEL + ": making the partitions");
    for (String database : site.hive("show databases")) {
      if (!database.equals("default")) {
        site.metastore.drop_database(database, true, true);
      }
    }
    populate();
    List<List<Pass>> runs = new ArrayList<>();
    for (int run = 0; run < repeats.runs(); run++) {
      repeats.progress().accept(LABEL + ": run " + (run + 1) + " of " + repeats.runs());
      runs.add(passes(run));
    }
    List<Result> results = new ArrayList<>();
    for (String kind : KINDS) {
      List<Pass> passes = runs.stream().map(run -> run.get(KINDS.indexOf(kind))).toList();
      results.add(
          new Result(
              LABEL,
              kind,
              passes.stream().map(pass -> new Result.Run(pass.cost, 0)).toList(),
              Map.of(
                  "metastoreCalls",
                      Result.median(passes.stream().mapToDouble(Pass::calls)).orElseThrow(),
                  "listings",
                      Result.median(passes.stream().mapToDouble(Pass::listings)).orElseThrow())));
    }
    return results;
  }

  /** 200 tables with 20,000 partitions, half of them in the first. Each has one delta. */
  private void populate() throws IOException, TException {
    site.hive("create database " + DATABASE);
    site.hive(
        "create table %s.seed (id int) partitioned by (p int) stored as orc tblproperties ('transactional'='true')"
            .formatted(DATABASE));
    site.hive("insert into %s.seed partition (p=0) values (1)".formatted(DATABASE));
    Table seed = site.table(DATABASE, "seed");
    int half = (int) Math.max(10, Math.round(10_000 * repeats.scale()));
    int others = (int) Math.max(1, Math.round(199 * Math.min(1, repeats.scale())));
    for (int number = 0; number <= others; number++) {
      Table table = site.copy(seed, DATABASE, "t" + number, 1);
      int count = number == 0 ? half : (half + number - 1) / others;
      for (int from = 0; from < count; from += PARTITIONS_A_CALL) {
        addPartitions(table, from, Math.min(count, from + PARTITIONS_A_CALL));
      }
    }
    site.metastore.drop_table(DATABASE, "seed", true);
  }

  private void addPartitions(Table table, int from, int to) throws IOException, TException {
    Path directory = site.directory(DATABASE, table.getTableName());
    List<Partition> partitions = new ArrayList<>();
    for (int value = from; value < to; value++) {
      if (value > 0) {
        FileTrees.link(directory.resolve("p=0"), directory.resolve("p=" + value));
      }
      StorageDescriptor storage = table.getSd().deepCopy();
      storage.setLocation("file:" + directory.resolve("p=" + value));
      partitions.add(
          new Partition(
              List.of("" + value),
              DATABASE,
              table.getTableName(),
              0,
              0,
              storage,
              new HashMap<>(Map.of("DO_NOT_UPDATE_STATS", "true"))));
    }
    AddPartitionsRequest request =
        new AddPartitionsRequest(DATABASE, table.getTableName(), partitions, false);
    request.setNeedResult(false);
    site.metastore.add_partitions_req(request);
  }

  private List<Pass> passes(int run) throws IOException, InterruptedException {
    // The initiator trusts a directory's time only once that is two seconds old.
    Thread.sleep(2500);
    Process daemon =
        site.startDaemon(
            "initiator",
            "hive.compactor.check.interval=3s",
            "hive.compactor.delta.num.threshold=1");
    try {
      List<Long> processes = List.of(daemon.pid(), site.pid());
      Pass first = next(processes, 0);
      Pass idle = next(processes, 1);
      int before = logged().size();
      site.hive("insert into %s.t0 partition (p=%d) values (2)".formatted(DATABASE, run));
      Pass written = next(processes, before);
      for (int later = 1; written.listings == 0 && later < 10; later++) {
        written = next(processes, before + later);
      }
      if (!Files.readString(site.log()).contains(".t0, partition=p=" + run + "] Queued")) {
        throw new IOException("The initiator missed the write; see " + site.log() + ".");
      }
      return List.of(first, idle, written);
    } finally {
      daemon.destroyForcibly().waitFor();
    }
  }

  private List<MatchResult> logged() throws IOException {
    return PASS.matcher(Files.readString(site.log())).results().toList();
  }

  /** The CPU time includes the metastore's, and the wait for the pass. */
  private Pass next(List<Long> processes, int number) throws IOException, InterruptedException {
    Meter meter = new Meter(processes);
    long deadline = System.nanoTime() + Duration.ofMinutes(10).toNanos();
    while (logged().size() <= number) {
      if (System.nanoTime() > deadline) {
        throw new IOException("The initiator made no pass; see " + site.log() + ".");
      }
      Thread.sleep(50);
    }
    Measurement all = meter.stop();
    MatchResult line = logged().get(number);
    Duration took = Duration.ofMillis(Long.parseLong(line.group(1)));
    return new Pass(
        new Measurement(took, all.cpu(), all.bytesWritten(), all.peakRssBytes()),
        Long.parseLong(line.group(2)),
        Long.parseLong(line.group(3)));
  }
}
