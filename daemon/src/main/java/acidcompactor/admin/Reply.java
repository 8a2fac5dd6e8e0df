package acidcompactor.admin;

import acidcompactor.view.Json;

/** An HTTP response. */
record Reply(int status, String type, String body) {
  static Reply text(int status, String body) {
    return new Reply(status, "text/plain", body + "\n");
  }

  static Reply json(int status, Json body) {
    return new Reply(status, "application/json", body + "\n");
  }

  static Reply error(int status, String message) {
    return json(status, Json.object().with("error", message));
  }
}
