package acidcompactor.config;

import java.text.ParseException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Date;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.quartz.CronExpression;

/** Times of the week, as Quartz cron expressions. With none, every time is inside. */
public record Windows(List<String> expressions) {
  static Windows parse(String text) {
    List<String> expressions =
        Stream.of(text.split(";")).map(String::strip).filter(part -> !part.isEmpty()).toList();
    expressions.forEach(Windows::cron);
    return new Windows(expressions);
  }

  public boolean contain(Instant time, ZoneId zone) {
    return expressions.isEmpty()
        || expressions.stream()
            .map(Windows::cron)
            .anyMatch(
                cron -> {
                  cron.setTimeZone(TimeZone.getTimeZone(zone));
                  return cron.isSatisfiedBy(Date.from(time));
                });
  }

  private static CronExpression cron(String text) {
    String expected =
        "Quartz cron expressions that match every second of a window, such as * * 1-5 * * ?";
    // A schedule such as "0 0 2 * * ?" would be a window of one second.
    if (!text.matches("\\*\\s.*")) {
      throw new IllegalArgumentException(expected);
    }
    try {
      return new CronExpression(text);
    } catch (ParseException e) {
      throw new IllegalArgumentException(expected + " (" + e.getMessage() + ")", e);
    }
  }
}
