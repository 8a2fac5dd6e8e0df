package acidcompactor.benchmark;

import acidcompactor.benchmark.contender.Entrant;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** The results, for people and for scripts. */
record Report(Options options, List<Result> results) {
  private static final List<String> HEADINGS =
      List.of(
          "workload", "contender", "wall s", "CPU s", "peak RSS MB", "output MB", "speed vs Hive");
  private static final int TEXT_COLUMNS = 2;
  private static final double MEGABYTE = 1e6;

  String table() {
    List<List<String>> rows = new ArrayList<>(List.of(HEADINGS));
    for (Result result : results) {
      rows.add(
          List.of(
              result.workload().label(),
              result.entrant().label(),
              format("%.3f", result.wallSeconds()),
              format("%.2f", result.cpuSeconds()),
              format("%.0f", result.peakRssBytes().stream().map(b -> b / MEGABYTE).findFirst()),
              format("%.2f", result.outputBytes() / MEGABYTE),
              format("%.2fx", speedup(result))));
    }
    StringBuilder text = new StringBuilder(aligned(rows));
    text.append(
        "%nMedians; runs: %d, scale: %s, cores: %d, Java %s. The rows of every run were checked.%n"
            .formatted(options.runs(), options.scale(), cores(), Runtime.version()));
    for (Entrant entrant : options.entrants()) {
      text.append("%s: %s%n".formatted(entrant.label(), entrant.description()));
    }
    return text.toString();
  }

  String json() {
    JsonObject report = new JsonObject();
    report.addProperty("scale", options.scale());
    report.addProperty("runs", options.runs());
    report.addProperty("cores", cores());
    report.addProperty("java", Runtime.version().toString());
    JsonArray entries = new JsonArray();
    results.forEach(result -> entries.add(entry(result)));
    report.add("results", entries);
    return new GsonBuilder().setPrettyPrinting().create().toJson(report) + "\n";
  }

  private JsonObject entry(Result result) {
    JsonObject entry = new JsonObject();
    entry.addProperty("workload", result.workload().label());
    entry.addProperty("contender", result.entrant().label());
    entry.addProperty("rows", result.rows());
    entry.addProperty("inputBytes", result.inputBytes());
    entry.addProperty("outputBytes", result.outputBytes());
    entry.addProperty("wallSeconds", result.wallSeconds());
    entry.addProperty("cpuSeconds", result.cpuSeconds());
    result.peakRssBytes().ifPresent(bytes -> entry.addProperty("peakRssBytes", Math.round(bytes)));
    speedup(result).ifPresent(ratio -> entry.addProperty("speedupOverHive", ratio));
    JsonArray walls = new JsonArray();
    result.runs().forEach(run -> walls.add(run.wallSeconds()));
    entry.add("wallSecondsOfEachRun", walls);
    return entry;
  }

  /** Hive's wall time over this one's; empty if Hive did not run. */
  private OptionalDouble speedup(Result result) {
    return results.stream()
        .filter(other -> other.workload() == result.workload() && other.entrant() == Entrant.HIVE)
        .mapToDouble(hive -> hive.wallSeconds() / result.wallSeconds())
        .findFirst();
  }

  private static String aligned(List<List<String>> rows) {
    int[] widths = new int[HEADINGS.size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - row.get(i).length());
        text.append(i < TEXT_COLUMNS ? row.get(i) + padding : padding + row.get(i));
        text.append(i < widths.length - 1 ? "  " : "\n");
      }
    }
    return text.toString();
  }

  private static String format(String pattern, OptionalDouble value) {
    return value.isPresent() ? format(pattern, value.getAsDouble()) : "-";
  }

  private static String format(String pattern, double value) {
    return String.format(Locale.ROOT, pattern, value);
  }

  private static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }
}
