package acidcompactor.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** ORC files by other projects. They are not ours to ship, so they lie beside the checkout. */
public final class PublicFixtures {
  private PublicFixtures() {}

  public static Path find(String name) {
    Path root =
        Path.of(System.getProperty("project.root"), "../shared/fixtures/public").normalize();
    if (System.getenv("CI") == null) {
      assumeTrue(Files.isDirectory(root), "Skipped, because " + root + " is absent.");
    }
    return root.resolve(name);
  }
}
