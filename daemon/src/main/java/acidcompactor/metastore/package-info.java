/**
 * The metastore in our own types: its catalogue, its transactions and its compaction queue. A
 * failed look-up is always an exception, never "not there".
 */
@NullMarked
package acidcompactor.metastore;

import org.jspecify.annotations.NullMarked;
