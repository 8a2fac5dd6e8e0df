/**
 * The initiator, the workers and the cleaner. They keep no state that the metastore and the
 * warehouse cannot give them again, and one failing partition never stops the others.
 */
@NullMarked
package acidcompactor.service;

import org.jspecify.annotations.NullMarked;
