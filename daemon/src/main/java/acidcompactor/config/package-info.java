/**
 * Every setting, declared once with its type, default and help, and the site files that give them
 * values. A bad value is refused here, at start, with its key and file.
 */
@NullMarked
package acidcompactor.config;

import org.jspecify.annotations.NullMarked;
