package acidcompactor.plan;

import acidcompactor.model.DataFile;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.Receipt;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * What was read from a partition's files to test the claims that their names make. Files are named
 * by their paths in the partition. One that was not read, or has gone, is absent.
 *
 * @param damage why each of these files cannot be read
 */
public record Evidence(
    Map<DirectoryName, Receipt> receipts,
    Map<String, Long> checksums,
    Map<String, Footer> footers,
    Map<String, String> damage) {

  /**
   * What a file says of itself.
   *
   * @param rows absent in a format whose rows we cannot count
   * @param newestRow in a file of deletes, the highest write id that a deleted row may have
   */
  public record Footer(OptionalLong rows, long newestRow) {}

  Optional<Receipt> receiptOf(Replacement replacement) {
    return replacement.outputs().stream()
        .flatMap(output -> Stream.ofNullable(receipts.get(output.name())))
        .findFirst();
  }

  Optional<Footer> footer(DataFile file) {
    return Optional.ofNullable(footers.get(file.path()));
  }
}
