/** The service's HTTP endpoints. They only report, and never change anything. */
@NullMarked
package acidcompactor.admin;

import org.jspecify.annotations.NullMarked;
