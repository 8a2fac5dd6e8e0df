/**
 * ORC files as containers of stripes: opening them, encoding rows into stripes, and assembling a
 * file from stripes that were encoded or copied. It knows nothing of row keys or snapshots.
 */
@NullMarked
package acidcompactor.orc;

import org.jspecify.annotations.NullMarked;
