package acidcompactor.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
  @ParameterizedTest
  @CsvSource({
    "cannot list s3a://KEY:se/cr+et@bucket/t, cannot list s3a://KEY:***@bucket/t",
    "jdbc:postgresql://db/hms?user=u&password=secret&ssl=true,"
        + " jdbc:postgresql://db/hms?user=u&password=***&ssl=true",
    "jdbc:derby://db/hms;password=secret, jdbc:derby://db/hms;password=***",
    "hdfs://nn:8020/t/mail=a@b, hdfs://nn:8020/t/mail=a@b",
    "abfs://container@account/t, abfs://container@account/t"
  })
  void hidesPasswordsAndNothingElse(String text, String shown) {
    assertThat(Secrets.hide(text)).isEqualTo(shown);
  }
}
