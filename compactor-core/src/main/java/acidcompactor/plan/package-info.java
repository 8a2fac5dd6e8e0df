/**
 * Decides what to read, compact and clean, and says why. Pure: a listing, a snapshot and thresholds
 * go in, and a plan comes out. Acting on a plan is left to other packages.
 */
@NullMarked
package acidcompactor.plan;

import org.jspecify.annotations.NullMarked;
