/** The JSON that the command line prints and the API serves. Fields may be added, never changed. */
@NullMarked
package acidcompactor.view;

import org.jspecify.annotations.NullMarked;
