/** Runs the service's periodic passes. What a pass does is left to the service. */
@NullMarked
package acidcompactor.schedule;

import org.jspecify.annotations.NullMarked;
