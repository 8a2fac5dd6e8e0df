package acidcompactor.service.cleaner;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.metastore.HeldLock;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.TableKind;
import acidcompactor.model.TxnId;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryGapsTest {
  @ParameterizedTest
  @CsvSource({
    "t, p=A, true",
    "t t/p=b t/p=A, p=A, true",
    "t t/p=a, p=A, true",
    "t t/p=b, p=A, false",
    "t other/p=b, p=A, true",
    "other other/p=A, p=A, false",
    "t t/p=b, , true"
  })
  void aQueryMayReadWhatItHasLocked(String locked, String cleaned, boolean expected) {
    List<HeldLock> locks = Stream.of(locked.split(" ")).map(QueryGapsTest::lock).toList();

    assertThat(
            QueryGaps.mayRead(
                locks, new Target(new TableName("db", "t"), Optional.ofNullable(cleaned))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "hdfs://ns/t, FULL_ACID, true, false",
    "hdfs://ns/t, FULL_ACID, false, true",
    "hdfs://ns/t, INSERT_ONLY, true, true",
    "s3a://bucket/t, FULL_ACID, true, true",
    "file:/t, FULL_ACID, true, true"
  })
  void onlyFullAcidOnHdfsUnderHive4IsSpared(
      URI partition, TableKind kind, boolean hive4, boolean expected) {
    assertThat(QueryGaps.isNeededIn(partition, kind, hive4)).isEqualTo(expected);
  }

  private static HeldLock lock(String name) {
    String[] parts = name.split("/");
    return new HeldLock(
        1,
        "db",
        Optional.of(parts[0]),
        Stream.of(parts).skip(1).findFirst(),
        "ACQUIRED",
        "SHARED_READ",
        OptionalLong.empty(),
        TxnId.ofStored(1),
        Optional.empty(),
        Optional.empty(),
        "user",
        "host",
        Optional.empty());
  }
}
