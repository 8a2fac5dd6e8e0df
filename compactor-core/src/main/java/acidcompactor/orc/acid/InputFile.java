package acidcompactor.orc.acid;

import acidcompactor.model.CompactionException;
import acidcompactor.model.KeyRange;
import acidcompactor.orc.FileTraits;
import acidcompactor.orc.OrcInput;
import acidcompactor.orc.OutputFormat;
import acidcompactor.storage.Location;
import java.util.List;

/**
 * What the survey learnt from one input's footer.
 *
 * @param length the part that readers use
 * @param bounds a range that holds every key. In a file without event columns it is exact.
 */
record InputFile(
    String path, long length, FileTraits traits, KeyRange bounds, List<StripeSize> stripes) {

  record StripeSize(long bytes, long rows) {}

  long rows() {
    return stripes.stream().mapToLong(StripeSize::rows).sum();
  }

  OrcInput open(Location partition, OutputFormat format) throws CompactionException {
    return OrcInput.open(partition, path, length, format.properties(), format.proleptic());
  }
}
