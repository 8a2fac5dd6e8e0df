package acidcompactor.torture;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.sandbox.HiveVersion;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GeneratorTest {
  private static List<History> histories(HiveVersion hive) {
    return LongStream.rangeClosed(1, 100).mapToObj(seed -> Generator.history(seed, hive)).toList();
  }

  @ParameterizedTest
  @EnumSource(names = {"HIVE_4_1", "HIVE_3_1"})
  void aSeedAlwaysGivesTheSameHistoryAndNoOtherSeedDoes(HiveVersion hive) {
    assertThat(histories(hive)).isEqualTo(histories(hive)).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @EnumSource(names = {"HIVE_4_1", "HIVE_3_1"})
  void thePlayerNeedSkipNoStep(HiveVersion hive) {
    for (History history : histories(hive)) {
      Model model = new Model(history.shape(), hive);
      for (Step step : history.steps()) {
        assertThat(step.fits(model)).as("%s in %s", step, history).isTrue();
        step.applyTo(model);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"HIVE_4_1", "HIVE_3_1"})
  void aHundredHistoriesHaveEveryKindOfTableStatementAndFailure(HiveVersion hive) {
    List<History> histories = histories(hive);
    List<Step> steps = histories.stream().flatMap(history -> history.steps().stream()).toList();
    List<Write> writes =
        steps.stream().filter(Write.class::isInstance).map(Write.class::cast).toList();

    assertThat(histories).extracting(h -> h.shape().kind()).contains(Shape.Kind.values());
    assertThat(writes).extracting(Write::fate).contains(Fate.values());
    assertThat(writes)
        .<Class<?>>extracting(write -> write.statement().getClass())
        .contains(Dml.class.getPermittedSubclasses());
    assertThat(steps)
        .<Class<?>>extracting(Step::getClass)
        .contains(Ddl.class.getPermittedSubclasses())
        .contains(Step.class.getDeclaredClasses());
  }
}
