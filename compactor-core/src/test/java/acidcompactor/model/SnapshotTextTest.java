package acidcompactor.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTextTest {
  @Test
  void readsHivesWriteIdList() {
    WriteIds ids = WriteIds.parse("d.t:9:7:7:3,4");

    assertThat(LongStream.rangeClosed(0, 10).filter(ids::isCommitted))
        .containsExactly(0L, 1L, 2L, 5L, 6L, 8L, 9L);
    assertThat(ids.settledUpTo()).isEqualTo(6);
    assertThat(ids.anyCommitted(3, 4)).isFalse();
    assertThat(ids.anyCommitted(3, 5)).isTrue();
    assertThat(ids.allCommitted(5, 7)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"d.t:9:9223372036854775807::", "d.t:9:9223372036854775807", " d.t:9\r"})
  void trailingFieldsMayBeAbsent(String text) {
    assertThat(WriteIds.parse(text)).isEqualTo(new WriteIds(9, IdSet.EMPTY, IdSet.EMPTY));
  }

  @Test
  void readsRunsOfTransactionsWithoutExpandingThem() {
    Txns txns = Txns.parse("9000000000:5:5:10-8000000000");

    assertThat(txns.isAborted(new TxnId(7_999_999_999L))).isTrue();
    assertThat(txns.isOpen(new TxnId(5))).isTrue();
    assertThat(txns.isCommitted(new TxnId(8_000_000_001L))).isTrue();
    assertThat(txns.isOpen(new TxnId(9_000_000_001L))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "9", "9:7:7:3", "d.t:x", "d.t:-1", "d.t:9:7:7:3:1", "d.t:9:::5-3"})
  void refusesAnythingElse(String text) {
    assertThatThrownBy(() -> WriteIds.parse(text)).isInstanceOf(IllegalArgumentException.class);
  }
}
