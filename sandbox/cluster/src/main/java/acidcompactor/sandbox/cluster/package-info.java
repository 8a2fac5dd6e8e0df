/** Hadoop's mini-clusters, in a JVM and on a class path of their own. */
@NullMarked
package acidcompactor.sandbox.cluster;

import org.jspecify.annotations.NullMarked;
