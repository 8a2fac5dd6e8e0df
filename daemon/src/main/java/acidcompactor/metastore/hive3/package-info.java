/**
 * HMS 3.1, which has no calls to claim a request or mark it done. We take those steps in its
 * database, as its own threads do, and never change its schema.
 */
@NullMarked
package acidcompactor.metastore.hive3;

import org.jspecify.annotations.NullMarked;
