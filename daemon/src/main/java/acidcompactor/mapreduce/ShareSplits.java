package acidcompactor.mapreduce;

import java.io.DataInput;
import java.io.DataOutput;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.JobContext;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;

/** So many tasks, with no records: each finds its share by its own number. */
public final class ShareSplits extends InputFormat<NullWritable, NullWritable> {
  public ShareSplits() {}

  @Override
  public List<InputSplit> getSplits(JobContext job) {
    return Collections.nCopies(job.getConfiguration().getInt(Exchange.TASKS, 0), new Blank());
  }

  @Override
  public RecordReader<NullWritable, NullWritable> createRecordReader(
      InputSplit split, TaskAttemptContext task) {
    return new RecordReader<>() {
      @Override
      public void initialize(InputSplit unused, TaskAttemptContext context) {}

      @Override
      public boolean nextKeyValue() {
        return false;
      }

      @Override
      public NullWritable getCurrentKey() {
        return NullWritable.get();
      }

      @Override
      public NullWritable getCurrentValue() {
        return NullWritable.get();
      }

      @Override
      public float getProgress() {
        return 0;
      }

      @Override
      public void close() {}
    };
  }

  /** Public only because MapReduce instantiates it. */
  public static final class Blank extends InputSplit implements Writable {
    public Blank() {}

    @Override
    public long getLength() {
      return 0;
    }

    @Override
    public String[] getLocations() {
      return new String[0];
    }

    @Override
    public void write(DataOutput out) {}

    @Override
    public void readFields(DataInput in) {}
  }
}
