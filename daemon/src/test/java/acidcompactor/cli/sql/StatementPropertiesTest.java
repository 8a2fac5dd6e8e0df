package acidcompactor.cli.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.NotEmpty;

class StatementPropertiesTest {
  private static final List<String> WORDS =
      List.of(
          ("alter table d . t partition ( p = 'V' , q = - 1 ) compact 'major' and wait pool 'P'"
               + " with overwrite tblproperties ( 'K' = 'V' ) ; show compactions d . t type 'minor'"
               + " order by id desc limit 2 ; abort transactions 1 2 ; show locks database d")
              .split(" "));

  @Property(seed = "1", tries = 300)
  void caseBlanksAndCommentsChangeNothing(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> gaps =
        List.of(" ", "\t", "\r\n", " -- it's; odd\r\n", "/* ; ' */", Character.toString(0xA0));
    StringBuilder script = new StringBuilder(Character.toString(0xFEFF));
    for (String word : WORDS) {
      script.append(
          word.startsWith("'") || random.nextBoolean() ? word : word.toUpperCase(Locale.ROOT));
      script.append(gaps.get(random.nextInt(gaps.size())));
    }

    assertThat(StatementParser.parse(script.toString()))
        .isEqualTo(StatementParser.parse(String.join(" ", WORDS)));
  }

  @Property(seed = "2", tries = 300)
  void anyValueSurvivesQuoting(@ForAll @NotEmpty String value) {
    String quoted = value.replace("\\", "\\\\").replace("'", "\\'");

    Statement.Compact parsed =
        (Statement.Compact)
            StatementParser.parse("alter table t partition (p='" + quoted + "') compact 'minor'")
                .get(0);

    assertThat(parsed.partition()).isEqualTo(Map.of("p", value));
  }

  @Property(seed = "3", tries = 2000)
  void aDamagedScriptParsesOrIsASyntaxErrorWithItsPlace(@ForAll("damaged") String script) {
    Throwable failure =
        org.assertj.core.api.Assertions.catchThrowable(() -> StatementParser.parse(script));

    if (failure != null) {
      assertThat(failure)
          .isInstanceOf(SyntaxException.class)
          .hasMessageFindingMatch("line \\d+, column \\d+");
    }
  }

  @Provide
  Arbitrary<String> damaged() {
    String whole = String.join(" ", WORDS);
    Arbitrary<Integer> places =
        Arbitraries.integers()
            .between(0, whole.length())
            .withDistribution(net.jqwik.api.RandomDistribution.uniform());
    Arbitrary<String> noise =
        Arbitraries.oneOf(
            Arbitraries.of(WORDS),
            Arbitraries.strings().withChars("'\"`\\\n;-/*9 é").ofMaxLength(4));
    return net.jqwik.api.Combinators.combine(places, noise, places)
        .as((end, text, start) -> whole.substring(0, end) + text + whole.substring(start));
  }
}
