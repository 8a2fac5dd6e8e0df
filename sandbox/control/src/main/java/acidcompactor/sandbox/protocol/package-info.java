/**
 * What the sandbox's JVM and its controller agree on: files, exit codes and the SQL wire format.
 */
@NullMarked
package acidcompactor.sandbox.protocol;

import org.jspecify.annotations.NullMarked;
