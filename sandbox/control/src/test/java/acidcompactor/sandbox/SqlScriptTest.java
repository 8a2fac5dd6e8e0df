package acidcompactor.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SqlScriptTest {
  @Test
  void splitsAtSemicolonsAndNeedsNoLastOne() {
    assertThat(SqlScript.split("select 1;\n select 2")).containsExactly("select 1", "select 2");
  }

  @Test
  void dropsEmptyStatements() {
    assertThat(SqlScript.split(" ;;\n-- nothing\n;")).isEmpty();
  }

  @Test
  void keepsSemicolonsAndDashesInsideQuotes() {
    String statement = "select 'a;--b', \"c;'d\", `e;f`";
    assertThat(SqlScript.split(statement + "; use x")).containsExactly(statement, "use x");
  }

  @Test
  void escapedQuoteDoesNotEndAString() {
    assertThat(SqlScript.split("select 'a\\';b'; select 'c\\\\'; use x"))
        .containsExactly("select 'a\\';b'", "select 'c\\\\'", "use x");
  }

  @Test
  void backslashIsOrdinaryInAnIdentifier() {
    assertThat(SqlScript.split("select `a\\`; use x")).containsExactly("select `a\\`", "use x");
  }

  @Test
  void ignoresQuotesAndSemicolonsInComments() {
    assertThat(SqlScript.split("select -- it's; fine\n1; -- the end"))
        .containsExactly("select \n1");
  }

  @Test
  void readsAScriptSavedOnWindows() {
    assertThat(SqlScript.split("\uFEFFselect\r\n1; -- one\r\nselect 2;\r\n"))
        .containsExactly("select\n1", "select 2");
  }

  @Test
  void leavesAnUnclosedQuoteForHiveToReport() {
    assertThat(SqlScript.split("select 'a; b\\")).containsExactly("select 'a; b\\");
  }
}
