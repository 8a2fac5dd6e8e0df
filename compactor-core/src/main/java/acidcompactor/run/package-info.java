/**
 * One compaction from its plan to its published output, and one cleaning of a directory. Who may do
 * either, and when, is left to the caller.
 */
@NullMarked
package acidcompactor.run;

import org.jspecify.annotations.NullMarked;
