/**
 * Runs the rewriting of one compaction as a map-only job on YARN. Tasks write only inside the
 * daemon's staging directory, so a job can publish nothing by itself.
 */
@NullMarked
package acidcompactor.mapreduce;

import org.jspecify.annotations.NullMarked;
