package acidcompactor.orc.acid;

import static org.assertj.core.api.Assertions.assertThat;

import acidcompactor.model.RowKey;
import acidcompactor.storage.Staging;
import acidcompactor.testing.Folders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeleteSorterTest {
  @TempDir Path table;

  @ParameterizedTest
  @ValueSource(ints = {1, 700, 3000, 10_000})
  void sortsByKeyThenLatestWriteWhetherOrNotItSpills(int runLength) throws IOException {
    Random random = new Random(runLength);
    List<DeleteEvent> events =
        Stream.generate(
                () ->
                    new DeleteEvent(
                        RowKey.synthetic(
                            random.nextInt(3), 0, random.nextInt(2), random.nextInt(99)),
                        random.nextInt(5)))
            .limit(3000)
            .toList();
    List<DeleteEvent> sorted = new ArrayList<>();

    try (Staging staging = Staging.create(Folders.location(table), Optional.empty());
        DeleteSorter sorter = new DeleteSorter(staging, 0, runLength)) {
      for (DeleteEvent event : events) {
        sorter.add(event);
      }
      sorter.drain(sorted::add);
    }

    assertThat(sorted)
        .containsExactlyElementsOf(
            events.stream()
                .sorted(Comparator.comparing(DeleteEvent::key).thenComparing(e -> -e.writeId()))
                .toList());
    assertThat(table).isEmptyDirectory();
  }
}
