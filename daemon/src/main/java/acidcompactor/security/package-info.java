/** Who we are to Kerberos, and in whose name we touch files. */
@NullMarked
package acidcompactor.security;

import org.jspecify.annotations.NullMarked;
