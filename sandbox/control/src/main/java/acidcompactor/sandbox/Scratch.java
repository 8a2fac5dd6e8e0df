package acidcompactor.sandbox;

import acidcompactor.sandbox.protocol.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** The temporary files of one run. No server may be running when they are made or removed. */
final class Scratch {
  private static final String OUTSIDE_PREFIX = "acid-compactor-sandbox-";
  private static final String OUTSIDE_LINK = "outside";

  private Scratch() {}

  /** Empties the scratch folder, and returns where Hive and Tez may keep their own. */
  static Path create(Layout layout) throws IOException {
    remove(layout);
    Files.createDirectories(layout.scratch());
    if (layout.scratch().toString().matches("[A-Za-z0-9/._-]+")) {
      return layout.scratch();
    }
    // Hive escapes scratch paths as URIs and never unescapes them: given "a b" it would write to
    // "a%20b" and "a%2520b", which are outside the state folder and which nobody would remove.
    Path outside = Files.createTempDirectory(OUTSIDE_PREFIX).toAbsolutePath();
    Files.createSymbolicLink(layout.scratch().resolve(OUTSIDE_LINK), outside);
    return outside;
  }

  static void remove(Layout layout) throws IOException {
    Path link = layout.scratch().resolve(OUTSIDE_LINK);
    if (Files.isSymbolicLink(link)) {
      Path outside = Files.readSymbolicLink(link);
      if (String.valueOf(outside.getFileName()).startsWith(OUTSIDE_PREFIX)) {
        deleteTree(outside);
      }
    }
    deleteTree(layout.scratch());
  }

  private static void deleteTree(Path root) throws IOException {
    if (Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> files = Files.walk(root)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
