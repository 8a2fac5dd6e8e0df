/** Values of Hive's ACID format: snapshots, directory names, listings and row keys. No I/O. */
@NullMarked
package acidcompactor.model;

import org.jspecify.annotations.NullMarked;
