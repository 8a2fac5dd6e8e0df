/**
 * Everything that touches directories: listing, staging, publishing and deleting. Only {@link
 * acidcompactor.storage.Deleter} deletes. What is inside a data file is left to other packages.
 */
@NullMarked
package acidcompactor.storage;

import org.jspecify.annotations.NullMarked;
