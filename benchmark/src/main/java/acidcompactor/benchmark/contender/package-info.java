/** The ways to compact a directory that are timed against each other, and how each is measured. */
@NullMarked
package acidcompactor.benchmark.contender;

import org.jspecify.annotations.NullMarked;
