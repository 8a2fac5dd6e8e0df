package acidcompactor.mapreduce;

import acidcompactor.model.Progress;
import acidcompactor.orc.OrcProperties;
import acidcompactor.pool.TaskPool;
import acidcompactor.pool.Throttle;
import acidcompactor.run.Compactor;
import acidcompactor.run.Job;
import acidcompactor.security.UsersFileSystem;
import acidcompactor.storage.Location;
import acidcompactor.storage.Staging;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Mapper;

/** One attempt at one share. Public only because MapReduce instantiates it. */
public final class ShareMapper
    extends Mapper<NullWritable, NullWritable, NullWritable, NullWritable> {
  static final String COUNTERS = "acid-compactor";
  static final String BYTES = "bytes";

  public ShareMapper() {}

  @Override
  public void run(Context context) throws IOException {
    Locale.setDefault(Locale.ROOT);
    Path directory = new Path(context.getConfiguration().get(Exchange.DIRECTORY));
    Location staging = UsersFileSystem.current(directory, context.getConfiguration());
    Exchange exchange = new Exchange(staging);
    int task = context.getTaskAttemptID().getTaskID().getId();
    TaskSpec spec = exchange.spec(task);
    Optional.ofNullable(spec.properties().get(OrcProperties.LEGACY_TIME_ZONE))
        .ifPresent(
            zone ->
                TimeZone.setDefault(
                    TimeZone.getTimeZone(ZoneId.of(zone.strip(), ZoneId.SHORT_IDS))));
    Job share = spec.job(new Location(staging.fs(), new Path(spec.partition())));
    Progress progress =
        bytes -> {
          if (bytes > 0) {
            context.getCounter(COUNTERS, BYTES).increment(bytes);
          }
          context.progress();
        };
    try (Staging attempt = Staging.inside(staging, share.partition(), share.txn())) {
      exchange.finish(
          task,
          attempt,
          new Compactor(TaskPool.forThisMachine(), Throttle.NONE)
              .rewrite(share, attempt, progress)
              .tally());
    }
  }
}
