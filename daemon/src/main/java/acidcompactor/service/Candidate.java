package acidcompactor.service;

import acidcompactor.metastore.Request;

/** A request that the initiator would make, with how bad the partition is and why. */
record Candidate(Request request, int deltas, String reason) {}
