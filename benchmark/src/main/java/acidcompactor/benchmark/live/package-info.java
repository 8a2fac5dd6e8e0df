/**
 * Measurements that need a real metastore: whole requests beside Hive's worker, and the initiator.
 */
@NullMarked
package acidcompactor.benchmark.live;

import org.jspecify.annotations.NullMarked;
