package acidcompactor.model;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What a compaction says that it did. Each of its outputs holds a copy.
 *
 * @param origin absent if there was no metastore
 * @param inputs the files whose live rows are in the outputs
 * @param superseded the files that were obsolete or aborted already
 */
public record Receipt(
    Optional<Origin> origin,
    CompactionType type,
    List<DirectoryName> outputs,
    List<Written> files,
    List<Seen> inputs,
    List<Seen> superseded,
    Rows rows,
    Verification verification,
    Instant started,
    Instant finished) {

  /**
   * Where and by which request it was made.
   *
   * @param target the table or partition, as it was named then
   */
  public record Origin(TableIdentity table, String target, long compaction, TxnId txn) {}

  /** A data file of an output. */
  public record Written(String path, long length, long crc32c) {}

  /** A file that was there before. */
  public record Seen(String path, long length, long modified) {
    public static Seen of(DataFile file) {
      return new Seen(file.path(), file.length(), file.modified());
    }
  }

  /** The inserted rows and the delete events that went in and came out. */
  public record Rows(long rowsIn, long rowsOut, long deletesIn, long deletesOut) {}
}
