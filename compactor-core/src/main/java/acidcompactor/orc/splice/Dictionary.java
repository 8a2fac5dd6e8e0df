package acidcompactor.orc.splice;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers byte strings in the order in which they first come. */
final class Dictionary {
  private static final int BYTES_AN_ENTRY = 96;

  // In Latin-1 a string holds any bytes at one each, and sorts as they do.
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<String> entries = new ArrayList<>();
  private long memory;

  int add(byte[] bytes, int start, int length) {
    String entry = new String(bytes, start, length, ISO_8859_1);
    Integer known = numbers.putIfAbsent(entry, entries.size());
    if (known != null) {
      return known;
    }
    entries.add(entry);
    memory += BYTES_AN_ENTRY + (long) length;
    return entries.size() - 1;
  }

  byte[] get(int number) {
    return entries.get(number).getBytes(ISO_8859_1);
  }

  int size() {
    return entries.size();
  }

  long memory() {
    return memory;
  }

  /** The numbers, in the order of their entries. */
  int[] sorted() {
    return entries.stream()
        .sorted()
        .mapToInt(entry -> requireNonNull(numbers.get(entry)))
        .toArray();
  }
}
