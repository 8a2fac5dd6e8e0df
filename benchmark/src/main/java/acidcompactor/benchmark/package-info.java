/**
 * Runs every contender on every workload, checks each result, and reports. No time is reported for
 * an output that has not been checked.
 */
@NullMarked
package acidcompactor.benchmark;

import org.jspecify.annotations.NullMarked;
