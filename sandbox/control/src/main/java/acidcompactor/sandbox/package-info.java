/**
 * Controls the sandbox: a real Hive Metastore and real Hive SQL in a JVM of their own. Nothing here
 * loads a Hive class, so a caller's class path stays free of Hive.
 */
@NullMarked
package acidcompactor.sandbox;

import org.jspecify.annotations.NullMarked;
