/** A local file system for Hive that does not start a process for each file that it touches. */
@NullMarked
package acidcompactor.sandbox.fs;

import org.jspecify.annotations.NullMarked;
