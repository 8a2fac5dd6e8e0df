/**
 * The service's metrics. No label holds a table's or partition's name, so their number is fixed.
 */
@NullMarked
package acidcompactor.metrics;

import org.jspecify.annotations.NullMarked;
