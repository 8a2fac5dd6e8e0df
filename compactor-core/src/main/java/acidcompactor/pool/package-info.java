/** Threads and memory that all compactions of a process share. It knows nothing of tables. */
@NullMarked
package acidcompactor.pool;

import org.jspecify.annotations.NullMarked;
