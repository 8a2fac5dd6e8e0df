/** What the service manager and the operating system expect of a daemon. */
@NullMarked
package acidcompactor.system;

import org.jspecify.annotations.NullMarked;
