/**
 * The command line. Results go to standard output and logs to standard error. The exit status is 0
 * for success, 1 for a failed or refused operation, and 2 for wrong usage or configuration.
 */
@NullMarked
package acidcompactor.cli;

import org.jspecify.annotations.NullMarked;
