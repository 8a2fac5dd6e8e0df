/** Checks an installation, and says what to fix. It changes nothing. */
@NullMarked
package acidcompactor.doctor;

import org.jspecify.annotations.NullMarked;
