/** What was measured, and how it is shown. */
@NullMarked
package acidcompactor.benchmark.result;

import org.jspecify.annotations.NullMarked;
