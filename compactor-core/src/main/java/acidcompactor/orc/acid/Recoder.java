package acidcompactor.orc.acid;

import acidcompactor.model.RowKey;
import acidcompactor.orc.OrcInput;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Decodes pieces, drops their deleted and aborted rows, and encodes the rest together. */
final class Recoder implements Closeable {
  private static final int MOST_INTERLEAVED_FILES = 64;

  private final RewriteContext context;
  private final LiveEvents liveEvents;
  private final EventEncoder encoder;
  private final Map<Shape, EventBatch> batches = new HashMap<>();

  private record Shape(boolean sameColumns, int size) {}

  Recoder(RewriteContext context, DeletedRows deleted, KeyedStripe.Sink sink) throws IOException {
    this.context = context;
    this.liveEvents = new LiveEvents(context.writeIds(), deleted);
    this.encoder = new EventEncoder(context.format(), sink);
  }

  void add(Piece.Decode piece) throws IOException {
    InputFile file = piece.file();
    try (OrcInput input = file.open(context.partition(), context.format());
        EventReader reader =
            new EventReader(
                input,
                piece,
                context.format(),
                batches.computeIfAbsent(shapeFor(input), this::newBatch))) {
      while (nextLive(reader, input, file)) {
        encoder.addInserts(reader.batch(), input.name());
      }
    }
  }

  void add(Piece.Interleave piece) throws IOException {
    if (piece.files().size() > MOST_INTERLEAVED_FILES) {
      throw EventEncoder.outOfOrder(
          context.partition().display(piece.files().get(0).path()),
          piece.files().get(0).bounds().first());
    }
    List<Cursor> opened = new ArrayList<>();
    try {
      PriorityQueue<Cursor> cursors = new PriorityQueue<>(Comparator.comparing(Cursor::key));
      for (InputFile file : piece.files()) {
        Cursor cursor = new Cursor(file);
        opened.add(cursor);
        if (cursor.refill()) {
          cursors.add(cursor);
        }
      }
      for (Cursor cursor = cursors.poll(); cursor != null; cursor = cursors.poll()) {
        if (cursor.writeUntil(cursors.peek())) {
          cursors.add(cursor);
        }
      }
    } finally {
      for (Cursor cursor : opened) {
        cursor.close();
      }
    }
  }

  /** Ends the last stripe. */
  LiveEvents.Dropped finish() throws IOException {
    encoder.flush();
    return liveEvents.dropped();
  }

  private boolean nextLive(EventReader reader, OrcInput input, InputFile file) throws IOException {
    EventBatch batch = reader.batch();

    while (reader.next()) {
      context.progress().advance((long) ((double) file.length() * batch.size() / input.rows()));
      liveEvents.retain(batch, input.name());
      if (batch.size() > 0) {
        return true;
      }
    }
    return false;
  }

  private Shape shapeFor(OrcInput input) {
    return new Shape(context.format().hasSameColumns(input.traits()), input.batchSize());
  }

  private EventBatch newBatch(Shape shape) {
    return new EventBatch(context.format().newBatch(shape.sameColumns, shape.size));
  }

  @Override
  public void close() throws IOException {
    encoder.close();
  }

  /** One of several files that are being merged, at its next live event. */
  private final class Cursor implements Closeable {
    private final InputFile file;
    private final OrcInput input;
    private final EventReader reader;
    private int[] live = new int[0];
    private int next;

    Cursor(InputFile file) throws IOException {
      this.file = file;
      this.input = file.open(context.partition(), context.format());
      try {
        EventBatch batch = newBatch(shapeFor(input));
        reader =
            new EventReader(
                input, new Piece.Decode(file, 0, file.stripes().size()), context.format(), batch);
      } catch (IOException | RuntimeException e) {
        input.close();
        throw e;
      }
    }

    RowKey key() {
      return reader.batch().key(live[next]);
    }

    boolean refill() throws IOException {
      if (!nextLive(reader, input, file)) {
        return false;
      }
      live = IntStream.range(0, reader.batch().size()).map(reader.batch()::position).toArray();
      next = 0;
      return true;
    }

    /** Writes the events that come before another cursor's, and says whether any are left. */
    boolean writeUntil(@Nullable Cursor rival) throws IOException {
      VectorizedRowBatch vectors = reader.batch().vectors();
      vectors.selectedInUse = true;
      vectors.size = 0;
      do {
        vectors.selected[vectors.size++] = live[next++];
      } while (next < live.length && (rival == null || key().compareTo(rival.key()) < 0));
      encoder.addInserts(reader.batch(), input.name());
      return next < live.length || refill();
    }

    @Override
    public void close() throws IOException {
      try (input) {
        reader.close();
      }
    }
  }
}
