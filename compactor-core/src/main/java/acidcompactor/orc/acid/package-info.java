/**
 * The fast path for full-ACID tables: it turns the event files of a plan into new ones, copying
 * every stripe that it can, and checks the result's counts. It never publishes or deletes.
 */
@NullMarked
package acidcompactor.orc.acid;

import org.jspecify.annotations.NullMarked;
