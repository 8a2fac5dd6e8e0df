package acidcompactor.sandbox;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import acidcompactor.sandbox.protocol.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * Gives Hive a name for the state folder that it can cope with: a symbolic link in the temporary
 * folder, unless the real path is plain. Hive 4.0 and 4.1 fail silently on other paths:
 *
 * <ul>
 *   <li>a transactional table reads as empty below any folder that starts with "." or "_";
 *   <li>the MapReduce compactor drops the rows of a table whose path is not ASCII;
 *   <li>scratch files meant for "a b" go to "a%20b" and "a%2520b".
 * </ul>
 */
final class PlainPath {
  private PlainPath() {}

  /** The same path at every start, because the metastore stores absolute locations. */
  static Path establish(Layout layout) throws IOException {
    if (isPlain(layout.root())) {
      return layout.root();
    }
    if (!Files.exists(layout.linkName())) {
      Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
      Path parent = isPlain(temporary) ? temporary : Path.of("/tmp");
      String name = "acid-compactor-" + UUID.randomUUID().toString().substring(0, 8);
      Files.writeString(layout.linkName(), parent.resolve(name) + "\n");
    }
    Path link = recordedLink(layout);
    if (!Files.exists(link, NOFOLLOW_LINKS)) {
      Files.createDirectories(link.getParent());
      Files.createSymbolicLink(link, layout.root());
    } else if (!isOurs(link, layout)) {
      throw new IOException(
          "%s should be your link to %s, but is something else; remove it and start again."
              .formatted(link, layout.root()));
    }
    return link;
  }

  static void remove(Layout layout) throws IOException {
    if (Files.exists(layout.linkName()) && isOurs(recordedLink(layout), layout)) {
      Files.deleteIfExists(recordedLink(layout));
    }
  }

  private static boolean isPlain(Path path) {
    return path.toString().matches("(/[A-Za-z0-9][A-Za-z0-9._-]*)+");
  }

  private static Path recordedLink(Layout layout) throws IOException {
    return Path.of(Files.readString(layout.linkName()).strip());
  }

  private static boolean isOurs(Path link, Layout layout) throws IOException {
    return Files.isSymbolicLink(link)
        && Files.exists(link)
        && Files.isSameFile(link, layout.root())
        && Files.getOwner(link, NOFOLLOW_LINKS).equals(Files.getOwner(layout.linkName()));
  }
}
