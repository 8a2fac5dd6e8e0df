/** The read-only HTTP side: dashboard, API, health and metrics. */
@NullMarked
package acidcompactor.admin;

import org.jspecify.annotations.NullMarked;
