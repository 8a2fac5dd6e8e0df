package acidcompactor.mapreduce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import acidcompactor.model.CompactionType;
import acidcompactor.model.DataFile;
import acidcompactor.model.Progress;
import acidcompactor.model.TableKind;
import acidcompactor.model.Verification;
import acidcompactor.run.Compacted;
import acidcompactor.run.CompactionRunner;
import acidcompactor.run.Job;
import acidcompactor.run.Publication;
import acidcompactor.run.Shares;
import acidcompactor.run.Verified;
import acidcompactor.storage.Staging;
import acidcompactor.testing.Folders;
import acidcompactor.testing.HiveFixture;
import acidcompactor.testing.Tables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A job's tasks, run in this process. */
class ExchangeTest {
  @TempDir Path root;

  static Stream<Arguments> cases() throws IOException {
    return Stream.concat(
            HiveFixture.all(TableKind.FULL_ACID), HiveFixture.all(TableKind.INSERT_ONLY))
        .flatMap(f -> Stream.of(CompactionType.values()).map(type -> Arguments.of(f, type)));
  }

  private Job job(HiveFixture fixture, CompactionType type, String copy) throws IOException {
    Path partition = fixture.copyTo(root.resolve(copy)).resolve(fixture.partitions().get(0));
    return fixture.job(Folders.location(partition), type, Publication.RENAME_AND_COMMIT);
  }

  private static void attempt(Staging staging, int task, Progress progress) throws IOException {
    Exchange exchange = new Exchange(staging.scratch());
    exchange.attempt(task, exchange.spec(task), Tables.COMPACTOR, progress);
  }

  private static Compacted publish(Job job, Optional<CompactionRunner> runner) throws IOException {
    try (Verified verified = Tables.COMPACTOR.stage(job, Progress.NONE, runner)) {
      return verified.publish();
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void tasksThatEachSucceedTwiceGiveWhatThisProcessGives(HiveFixture fixture, CompactionType type)
      throws IOException {
    Job here = job(fixture, type, "here");
    if (!here.plan().rewrites()) {
      assertThat(type).as("every fixture is worth one kind").isEqualTo(CompactionType.MINOR);
      return;
    }
    Compacted expected = publish(here, Optional.empty());

    // The job verifies fully, so its rows are those of its inputs.
    Job there = job(fixture, type, "there");
    Compacted actual =
        publish(
            there,
            Optional.of(
                (job, staging, progress) -> {
                  int tasks = Exchange.handOut(job, 1, staging);
                  for (int turn = 0; turn < 2 * tasks; turn++) {
                    attempt(staging, turn % tasks, progress);
                  }
                  return Exchange.collect(job, tasks, staging);
                }));

    assertThat(actual).isEqualTo(expected);
    // The receipt has the checksums of the attempts that counted.
    assertThat(
            Tables.open(Path.of(there.partition().toString()), fixture.format(), fixture.writeIds())
                .clean(false))
        .isNotEmpty();
  }

  @Test
  void smallBucketsShareATask() throws IOException {
    Job job = job(HiveFixture.named("bucketed"), CompactionType.MAJOR, "t");
    long buckets = job.plan().inputs().files().stream().map(DataFile::bucket).distinct().count();

    assertThat(Shares.of(job, 1)).hasSizeGreaterThan(1).hasSize((int) buckets);
    assertThat(Shares.of(job, job.plan().inputs().bytes())).hasSize(1);
  }

  @Test
  void aBucketThatNoTaskWroteIsNoticedWithoutReadingARow() throws IOException {
    Job full = job(HiveFixture.named("bucketed"), CompactionType.MAJOR, "t");
    Job counted =
        new Job(
            full.partition(),
            full.format(),
            full.plan(),
            Verification.COUNTS,
            full.origin(),
            full.publication());
    Map<String, Integer> before = Folders.fingerprint(root);

    assertThatThrownBy(
            () ->
                publish(
                    counted,
                    Optional.of(
                        (job, staging, progress) -> {
                          Exchange.handOut(job, 1, staging);
                          attempt(staging, 0, progress);
                          return Exchange.collect(job, 1, staging);
                        })))
        .hasMessageContaining("rows and deletes in and out should be");
    assertThat(Folders.fingerprint(root)).isEqualTo(before);
  }

  @Test
  void aTaskThatOutlivesItsCompactionLeavesNothing() throws IOException {
    Job job = job(HiveFixture.named("bucketed"), CompactionType.MAJOR, "t");
    Map<String, Integer> before = Folders.fingerprint(root);
    Staging staging = Staging.create(job.partition(), job.txn());
    Exchange.handOut(job, 1, staging);

    assertThatThrownBy(() -> attempt(staging, 0, bytes -> staging.close()))
        .isInstanceOf(IOException.class);

    assertThat(Folders.fingerprint(root)).isEqualTo(before);
  }
}
