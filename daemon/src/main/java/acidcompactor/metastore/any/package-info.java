/** Picks the adapter for whichever version answers. */
@NullMarked
package acidcompactor.metastore.any;

import org.jspecify.annotations.NullMarked;
