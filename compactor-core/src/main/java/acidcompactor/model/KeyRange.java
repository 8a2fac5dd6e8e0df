package acidcompactor.model;

/** The keys from {@code first} to {@code last}, both included. */
public record KeyRange(RowKey first, RowKey last) {}
