/** Parses the statements of the {@code sql} command. A script is parsed whole before any runs. */
@NullMarked
package acidcompactor.cli.sql;

import org.jspecify.annotations.NullMarked;
