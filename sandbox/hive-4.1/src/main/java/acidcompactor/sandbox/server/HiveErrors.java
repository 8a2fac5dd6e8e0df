package acidcompactor.sandbox.server;

import java.util.List;

/** Shortens Hive's error messages, which may hold whole stack traces. */
final class HiveErrors {
  private static final String CAUSED_BY = "Caused by: ";

  private HiveErrors() {}

  /** The first line, and the root cause if a failed Tez task has buried it further down. */
  static String oneLine(Throwable error) {
    String message = error.getMessage();
    if (message == null || message.isBlank()) {
      return error.toString();
    }
    List<String> lines = message.strip().lines().toList();
    return lines.stream()
        .filter(line -> line.startsWith(CAUSED_BY))
        .reduce((earlier, later) -> later)
        .map(cause -> withoutTaskDetails(lines.get(0)) + ": " + cause.substring(CAUSED_BY.length()))
        .orElse(lines.get(0));
  }

  private static String withoutTaskDetails(String line) {
    return line.replaceFirst(", vertexId=.*", "");
  }
}
