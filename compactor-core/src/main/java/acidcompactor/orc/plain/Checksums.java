package acidcompactor.orc.plain;

import static java.nio.charset.StandardCharsets.UTF_8;

import acidcompactor.model.RowKey;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Checksums of keys and values, by bucket and column. They are sums of hashes, so they do not
 * depend on the order in which the events come.
 */
public final class Checksums {
  private static final long PRIME = 0x100000001b3L;

  private final List<String> labels = new ArrayList<>(List.of("number of events", "row ids"));
  private final Map<Integer, long[]> buckets = new TreeMap<>();

  /** Takes what to call each column in a message. */
  public Checksums(List<String> columns) {
    labels.addAll(columns);
  }

  public void add(Event event) {
    RowKey key = event.key();
    add(
        event.file(),
        mix(mix(mix(mix(1, key.writeId()), key.bucket()), key.rowId()), event.writeId()),
        event.row());
  }

  /** Adds a row. Its identity ties its columns together; a row without one is a single value. */
  public void add(int bucket, long identity, List<? extends @Nullable Object> row) {
    long[] sums = buckets.computeIfAbsent(bucket, unused -> new long[labels.size()]);
    sums[0]++;
    sums[1] += identity;
    for (int i = 0; i < row.size(); i++) {
      sums[i + 2] += hash(identity, row.get(i));
    }
  }

  /** The first way in which another set of events differs from this one. */
  public Optional<String> differenceFrom(Checksums expected) {
    Set<Integer> numbers = new TreeSet<>(buckets.keySet());
    numbers.addAll(expected.buckets.keySet());
    long[] none = new long[labels.size()];
    for (int number : numbers) {
      long[] ours = buckets.getOrDefault(number, none);
      long[] theirs = expected.buckets.getOrDefault(number, none);
      int first = Arrays.mismatch(ours, theirs);
      if (first == 0) {
        return Optional.of("bucket " + number + " has " + ours[0] + " rows, not " + theirs[0]);
      }
      if (first > 0) {
        return Optional.of("the " + labels.get(first) + " differ in bucket " + number);
      }
    }
    return Optional.empty();
  }

  private static long hash(long seed, @Nullable Object value) {
    if (value == null) {
      return mix(~seed, 0);
    }
    if (value instanceof List<?> items) {
      long hash = mix(seed, items.size());
      for (Object item : items) {
        hash = hash(hash, item);
      }
      return hash;
    }
    if (value instanceof Long number) {
      return mix(seed, number);
    }
    if (value instanceof Double || value instanceof Float) {
      return mix(seed, Double.doubleToLongBits(((Number) value).doubleValue()));
    }
    if (value instanceof LocalDate date) {
      return mix(seed, date.toEpochDay());
    }
    ByteBuffer bytes =
        value instanceof ByteBuffer buffer
            ? buffer
            : ByteBuffer.wrap(value.toString().getBytes(UTF_8));
    long hash = seed;
    for (int i = bytes.position(); i < bytes.limit(); i++) {
      hash = (hash ^ bytes.get(i)) * PRIME;
    }
    return mix(hash, bytes.remaining());
  }

  private static long mix(long seed, long value) {
    long bits = (seed * PRIME + value) * 0xff51afd7ed558ccdL;
    bits = (bits ^ bits >>> 33) * 0xc4ceb9fe1a85ec53L;
    return bits ^ bits >>> 29;
  }
}
