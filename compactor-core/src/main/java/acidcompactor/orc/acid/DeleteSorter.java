package acidcompactor.orc.acid;

import acidcompactor.model.RowKey;
import acidcompactor.storage.Location;
import acidcompactor.storage.Staging;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.apache.hadoop.fs.FSDataInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Puts any number of delete events in order, with one open file and bounded memory: sorted runs go
 * to a scratch file in the staging directory, and are merged from there.
 */
final class DeleteSorter implements Closeable {
  private static final int EVENT_BYTES = 3 * Long.BYTES + Integer.BYTES;
  private static final int READ_AHEAD = 512 * EVENT_BYTES;

  private final Staging staging;
  private final String scratchName;
  private final int runLength;
  private final List<DeleteEvent> events = new ArrayList<>();
  private final List<Integer> runSizes = new ArrayList<>();
  private @Nullable OutputStream scratch;

  DeleteSorter(Staging staging, int bucket, int runLength) {
    this.staging = staging;
    this.scratchName = "_deletes_" + bucket;
    this.runLength = runLength;
  }

  void add(DeleteEvent event) throws IOException {
    events.add(event);
    if (events.size() == runLength) {
      spill();
    }
  }

  /** Hands over every event in order, duplicates included. */
  void drain(DeleteEvent.Sink sink) throws IOException {
    if (scratch == null) {
      Collections.sort(events);
      for (DeleteEvent event : events) {
        sink.accept(event);
      }
      return;
    }
    spill();
    close();
    Location directory = staging.scratch();
    try (FSDataInputStream in = directory.fs().open(directory.resolve(scratchName))) {
      PriorityQueue<Run> runs = new PriorityQueue<>(Comparator.comparing(run -> run.head));
      long start = 0;
      for (int size : runSizes) {
        if (size > 0) {
          runs.add(new Run(in, start, start + (long) size * EVENT_BYTES));
        }
        start += (long) size * EVENT_BYTES;
      }
      for (Run run = runs.poll(); run != null; run = runs.poll()) {
        sink.accept(run.head);
        if (run.advance()) {
          runs.add(run);
        }
      }
    }
  }

  private void spill() throws IOException {
    if (scratch == null) {
      scratch = staging.createScratch(scratchName);
    }
    Collections.sort(events);
    ByteBuffer run = ByteBuffer.allocate(events.size() * EVENT_BYTES);
    for (DeleteEvent event : events) {
      RowKey key = event.key();
      run.putLong(key.writeId()).putInt(key.bucket()).putLong(key.rowId()).putLong(event.writeId());
    }
    scratch.write(run.array());
    runSizes.add(events.size());
    events.clear();
  }

  @Override
  public void close() throws IOException {
    if (scratch != null) {
      scratch.close();
      scratch = null;
    }
  }

  private static final class Run {
    private final FSDataInputStream in;
    private final long end;
    private long position;
    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private DeleteEvent head;

    Run(FSDataInputStream in, long start, long end) throws IOException {
      this.in = in;
      this.position = start;
      this.end = end;
      this.head = read();
    }

    boolean advance() throws IOException {
      if (!buffer.hasRemaining() && position == end) {
        return false;
      }
      head = read();
      return true;
    }

    private DeleteEvent read() throws IOException {
      if (!buffer.hasRemaining()) {
        byte[] bytes = new byte[(int) Math.min(READ_AHEAD, end - position)];
        in.readFully(position, bytes);
        position += bytes.length;
        buffer = ByteBuffer.wrap(bytes);
      }
      return new DeleteEvent(
          new RowKey(buffer.getLong(), buffer.getInt(), buffer.getLong()), buffer.getLong());
    }
  }
}
