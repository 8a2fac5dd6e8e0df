/** Real Hive 3.1.3 in the sandbox, on Java 17. */
@NullMarked
package acidcompactor.sandbox.hive3;

import org.jspecify.annotations.NullMarked;
