package acidcompactor.config;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Makes settings under their families of keys, and keeps them in order. */
final class Declarations {
  private static final List<Setting<?>> ALL = new ArrayList<>();

  private Declarations() {}

  static List<Setting<?>> all() {
    return List.copyOf(ALL);
  }

  static <T> Setting<T> hive(
      String name, String defaultText, Function<String, T> parser, String help) {
    return declare(
        List.of("hive.compactor." + name, "metastore.compactor." + name),
        defaultText,
        parser,
        help);
  }

  static Setting<String> metastoreText(String name, String defaultText, String help) {
    return declare(
        List.of("hive.metastore." + name, "metastore." + name), defaultText, text -> text, help);
  }

  static Setting<Boolean> metastoreFlag(String name, String help) {
    return declare(
        List.of("hive.metastore." + name, "metastore." + name), "false", Parsers::flag, help);
  }

  static <T> Setting<T> own(
      String name, String defaultText, Function<String, T> parser, String help) {
    return declare(List.of(Settings.OUR_PREFIX + name), defaultText, parser, help);
  }

  static <T> Setting<T> declare(
      List<String> keys, String defaultText, Function<String, T> parser, String help) {
    Setting<T> setting = new Setting<>(keys, defaultText, parser, help);
    ALL.add(setting);
    return setting;
  }
}
