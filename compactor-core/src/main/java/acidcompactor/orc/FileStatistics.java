package acidcompactor.orc;

import java.util.ArrayList;
import java.util.List;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.ColumnStatisticsImpl;

/** A file's statistics, merged from those of its stripes. */
public final class FileStatistics {
  private FileStatistics() {}

  static List<OrcProto.ColumnStatistics> merge(
      TypeDescription schema, List<OrcProto.StripeStatistics> stripes) {
    List<OrcProto.ColumnStatistics> merged = new ArrayList<>();
    for (int id = 0; id <= schema.getMaximumId(); id++) {
      int column = id;
      merged.add(
          mergeColumn(
              schema.findSubtype(id),
              stripes.stream().map(stripe -> stripe.getColStats(column)).toList()));
    }
    return merged;
  }

  /** Also merges row groups into a stripe. */
  public static OrcProto.ColumnStatistics mergeColumn(
      TypeDescription type, List<OrcProto.ColumnStatistics> stripes) {
    List<OrcProto.ColumnStatistics> withValues =
        stripes.stream().filter(stripe -> stripe.getNumberOfValues() > 0).toList();
    ColumnStatisticsImpl total = ColumnStatisticsImpl.create(type, true);
    // No calendar is converted: every stripe is in the file's own already.
    withValues.forEach(stripe -> total.merge(ColumnStatisticsImpl.deserialize(type, stripe)));
    OrcProto.ColumnStatistics.Builder result = total.serialize();
    if (withValues.stream()
        .anyMatch(s -> s.hasDecimalStatistics() && !s.getDecimalStatistics().hasSum())) {
      // ORC would count a sum that overflowed as zero.
      result.getDecimalStatisticsBuilder().clearSum();
    }
    return result
        .setHasNull(stripes.stream().anyMatch(s -> s.getHasNull() || !s.hasHasNull()))
        .setBytesOnDisk(stripes.stream().mapToLong(s -> s.getBytesOnDisk()).sum())
        .build();
  }
}
