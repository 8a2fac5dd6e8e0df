/**
 * Merges the files of insert-only tables. Only files that a reader would treat alike are merged,
 * and no value is converted, so whatever read the inputs reads the outputs the same way.
 */
@NullMarked
package acidcompactor.insertonly;

import org.jspecify.annotations.NullMarked;
