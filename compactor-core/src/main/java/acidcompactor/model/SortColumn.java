package acidcompactor.model;

/** One column of a table's {@code SORTED BY}. */
public record SortColumn(String name, boolean ascending) {}
