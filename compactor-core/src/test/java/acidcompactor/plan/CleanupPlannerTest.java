package acidcompactor.plan;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.model.AcidDirectory;
import acidcompactor.model.DataFile;
import acidcompactor.model.DirectoryName;
import acidcompactor.model.Listing;
import acidcompactor.model.Snapshot;
import acidcompactor.model.StagingName;
import acidcompactor.model.TableIdentity;
import acidcompactor.model.TableKind;
import acidcompactor.model.TxnId;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteId;
import acidcompactor.model.WriteIds;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A directory is written {@code name=rows@time}: one file, of 1 row from time 1 by default. */
class CleanupPlannerTest {
  private static final Pattern ITEM = Pattern.compile("([^=@]+)(?:=(\\d+))?(?:@(\\d+))?");
  private static final TxnId REBALANCE = new TxnId(8);

  /** The metastore has issued the writes up to 9, and the transactions of {@link Listings}. */
  private static Observation observe(String items, String writeIds) {
    List<AcidDirectory> directories = new ArrayList<>();
    Map<String, Evidence.Footer> footers = new HashMap<>();
    List<StagingName> staging = new ArrayList<>();
    for (String item : items.split(" +")) {
      if (item.startsWith("_tmp")) {
        staging.add(StagingName.parse(item).orElseThrow());
        continue;
      }
      MatchResult parts = ITEM.matcher(item).results().findFirst().orElseThrow();
      String[] path = (parts.group(1) + "/bucket_00000").split("/");
      DirectoryName name = DirectoryName.parse(path[0]).orElseThrow();
      DataFile file = new DataFile(name + "/" + path[1], 100, false, number(parts.group(3)));
      footers.put(file.path(), new Evidence.Footer(OptionalLong.of(number(parts.group(2))), 1));
      directories.add(AcidDirectory.of(name, name.txn().isPresent(), List.of(file)));
    }
    Snapshot now = Snapshot.ofReader(WriteIds.parse("d.t:" + writeIds), Txns.parse("100:50:50:60"));
    return new Observation(
        new Listing(directories, List.of(), staging),
        TableKind.FULL_ACID,
        now,
        Optional.of(
            new Observation.Registration(
                new TableIdentity(OptionalLong.of(1), Instant.EPOCH),
                new WriteId(9),
                new TxnId(100),
                Set.of(REBALANCE))),
        new Evidence(Map.of(), Map.of(), footers, Map.of()));
  }

  private static long number(String digits) {
    return digits == null ? 1 : Long.parseLong(digits);
  }

  private static CleanupPlan plan(Observation seen) {
    Selection settled =
        DirectorySelector.select(seen.listing(), seen.now().asSettled(), seen.kind());
    return CleanupPlanner.removals(seen, CleanupScope.asOf(settled, seen.listing()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # listing | write ids | removed, in this order
          base_2_v9=2 delta_1_1_0 delta_2_2_0 | 9 | delta_1_1_0 delta_2_2_0
          base_3_v9 delta_1_1_0 delete_delta_2_2_0 delta_3_3_0 | 9 | delta_1_1_0 delta_3_3_0 delete_delta_2_2_0
          base_3_v9=2 delta_1_1_0=7 base_2 delta_3_3_0 | 9 | delta_1_1_0 base_2 delta_3_3_0
          base_3 delta_1_1_0=7 | 9 | delta_1_1_0
          base_2_v9 delta_1_2=5 | 9:::2 | delta_1_2
          base_2_v8/bucket_00001=3 delta_1_1_0 delta_2_2_0 | 9 | delta_1_1_0 delta_2_2_0
          base_2_v9/bucket_00001=2 delta_1_1_0 delta_2_2_0 | 9 | delta_1_1_0 delta_2_2_0
          base_5@5 delta_3_3_0@6 | 9 | delta_3_3_0
          base_3_v9 delta_1_2_v7=2 delete_delta_1_2_v7 delta_1_1_0=2 delete_delta_2_2_0 | 9 | delta_1_1_0 delete_delta_2_2_0 delta_1_2_v7 delete_delta_1_2_v7
          delta_1_1_0 delta_2_2_0 base_2_v60=2@5 | 9 | base_2_v60
          base_3_v70@9 base_2_v60=5@5 | 9 | base_2_v60
          base_3_v70@5 base_2_v60=5@9 _tmp_compactor_marking_60_1 | 9 | base_2_v60
          delta_1_2_v7=2@6 delta_1_2_v9=2@5 | 9 | delta_1_2_v7
          delta_1_1_0 delta_8_8_0 | 9:2:2:8 | delta_8_8_0
          """)
  void removesWhatIsProvenToBeElsewhereOrUnwanted(String listing, String writeIds, String removed) {
    CleanupPlan plan = plan(observe(listing, writeIds));

    assertThat(plan.disagreement()).isEmpty();
    assertThat(Listings.text(plan.removals())).isEqualTo(removed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          base_2_v9 delta_1_1_0 delta_2_2_0 | has 1 row in bucket 0, though what it hides has at least 2
          base_2_v9/bucket_00001=3 delta_1_1_0 delta_2_2_0 | has 0 rows in bucket 0
          base_3_v20=2 delta_3_3_0 base_2_v9 delta_1_1_0 delta_2_2_0 | base_2_v9 has 1 row
          base_6_v20=6@9 delta_6_6_0@7 base_5_v9=5@5 delta_3_3_0@6 | base_5_v9 hides delta_3_3_0
          base_2_v8/bucket_00001 delta_1_1_0 delta_2_2_0 | has 1 row, though
          delta_1_2 delta_1_1_0 delete_delta_2_2_0 | hides the deletes of bucket 0
          delete_delta_1_2 delta_1_1_0 delete_delta_2_2_0 | has 0 rows in bucket 0
          delta_1_2_v7=2@99999999 delta_1_2_v9=2@5 | are not alike
          base_10_v9 | names write 10
          delta_1_1_0 base_5_v101 | names transaction 101
          base_5_v60=5 | has rows that no other directory has
          base_5_v60=2@5 delta_3_3_0@6 delta_4_4_0@6 | has rows that no other directory has
          base_5_v60=5 _tmp_compactor_marking_60_1 | has rows that no other directory has
          base_3_v70@5 base_2_v60=5@9 _tmp_compactor_marking_50_1 | has rows that no other directory has
          base_5_v9=5@5 delta_3_3_0@6 | which was written after it
          base_5@5 delta_3_3_0@3600005 | which was written after it
          base_5@5 delta_5_5_0@6 | which was written after it
          """)
  void removesNothingWhereTheFilesContradictTheirNames(String listing, String problem) {
    CleanupPlan plan = plan(observe(listing, "9"));

    assertThat(plan.removals()).isEmpty();
    assertThat(plan.disagreement().orElseThrow().problem()).contains(problem);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # left on disk | write ids | whole table | running compaction | forgotten up to
          base_5_v9 | 9:::3 | true | | 8
          base_5_v9 | 9:::3 | false | |
          base_5_v9 | 9:::9 | false | |
          base_5_v9 | 9 | false | | 8
          base_5_v9 | 9:::3 | true | 8 | 7
          base_5_v9 | 9:7:7:3 | true | | 6
          delta_1_5_v9 | 9:::3 | true | | 8
          delta_3_3_0 | 9:::3 | true | |
          base_9 | 9:::9 | true | |
          delta_1_5 | 9:::3 | true | | 2
          base_5_v60 | 9 | true | | 4
          base_5_v50 | 9 | true | | 4
          base_-9223372036854775808_v60 | 9 | true | |
          """)
  void keepsAnAbortOnRecordWhileItMayHaveFiles(
      String left, String writeIds, boolean wholeTable, Long running, Long upTo) {
    Snapshot now = observe(left, writeIds).now();

    Forgetting forgetting =
        CleanupPlanner.forgetting(
            new WriteId(8),
            wholeTable,
            now,
            CleanupPlanner.holds("t", Listings.of(left), now, Map.of()),
            Stream.ofNullable(running).map(WriteId::new).toList());

    assertThat(forgetting.upTo()).isEqualTo(Optional.ofNullable(upTo).map(WriteId::new));
    assertThat(forgetting.obstacle().isEmpty()).isEqualTo(Long.valueOf(8).equals(upTo));
  }
}
