/**
 * Writes the benchmark's tables with Hive's own writer, and reads results back with Hive's own
 * reader. It uses none of the code that it judges.
 */
@NullMarked
package acidcompactor.benchmark.workload;

import org.jspecify.annotations.NullMarked;
