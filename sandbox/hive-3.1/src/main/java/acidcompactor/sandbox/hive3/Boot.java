package acidcompactor.sandbox.hive3;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts Hive 3.1, which was written for Java 8, under a class loader that bridges the gap. */
public final class Boot extends URLClassLoader {
  private static final String SUBLIST_SERIALIZER =
      "org.apache.hadoop.hive.ql.exec.SerializationUtilities$ArrayListSubListSerializer";

  /** Hive casts its class loader to a {@link URLClassLoader}, which Java's own no longer is. */
  private Boot(URL[] classPath) {
    super(classPath, ClassLoader.getPlatformClassLoader());
  }

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    Boot loader = new Boot(classPath.toArray(URL[]::new));
    Thread.currentThread().setContextClassLoader(loader);
    loader
        .loadClass(Boot.class.getPackageName() + ".Hive3")
        .getMethod("main", String[].class)
        .invoke(null, (Object) args);
  }

  /** That one class, which copies query plans, names two private fields that Java has renamed. */
  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (!name.equals(SUBLIST_SERIALIZER)) {
      return super.findClass(name);
    }
    try (InputStream in = requireNonNull(getResourceAsStream(name.replace('.', '/') + ".class"))) {
      byte[] code =
          new String(in.readAllBytes(), StandardCharsets.ISO_8859_1)
              .replace(constant("parent"), constant("root"))
              .replace(constant("parentOffset"), constant("offset"))
              .getBytes(StandardCharsets.ISO_8859_1);
      return defineClass(name, code, 0, code.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  /** A short text as a class file's constant pool has it. */
  private static String constant(String text) {
    return "\1\0" + (char) text.length() + text;
  }
}
