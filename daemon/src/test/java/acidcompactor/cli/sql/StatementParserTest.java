package acidcompactor.cli.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import acidcompactor.metastore.Request;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.CompactionType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementParserTest {
  @Test
  void readsEveryClauseOfCompact() {
    List<Statement> statements =
        StatementParser.parse(
            """
            -- a comment; with a semicolon
            use Sales;
            Alter Table `Odd``Name` /* here too */ partition (City='Os\\'lo', n=-1.5, f=TRUE)
              compact "MAJOR" and wait pool 'big'
              with overwrite tblproperties ('tblprops.orc.compress'='SNAPPY');;
            show compactions
            """);

    assertThat(statements)
        .containsExactly(
            new Statement.Compact(
                new Request(
                    Target.of(new TableName("sales", "odd`name")),
                    Optional.of(CompactionType.MAJOR),
                    Optional.of("big"),
                    Map.of("tblprops.orc.compress", "SNAPPY")),
                Map.of("city", "Os'lo", "n", "-1.5", "f", "true"),
                true),
            new Statement.ShowCompactions());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          alter table t compact major | column 23: expected 'major' or 'minor', in quotes
          alter table t compact 'minor' and | column 34: expected WAIT, but found nothing
          alter table t compact 'minor | column 23: this quote is never closed
          alter table t rename to u | column 15: expected COMPACT, but found 'rename'
          alter table t partition (a=1, A=2) compact 'minor' | column 31: a is given twice
          show compactions; drop table t | column 19: expected ALTER TABLE
          """)
  void pointsAtAnError(String script, String message) {
    assertThatThrownBy(() -> StatementParser.parse(script))
        .isInstanceOf(SyntaxException.class)
        .hasMessageContaining(message);
  }
}
