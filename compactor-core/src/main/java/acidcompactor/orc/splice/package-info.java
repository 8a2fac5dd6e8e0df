/**
 * Joins stripes and drops rows from them a column at a time, on the encoded streams, without
 * building rows. It is only a shortcut: at anything unexpected it gives up, and ORC's own reader
 * and writer do the work or report the damage.
 */
@NullMarked
package acidcompactor.orc.splice;

import org.jspecify.annotations.NullMarked;
