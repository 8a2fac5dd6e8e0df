package acidcompactor.run;

import acidcompactor.model.TableKind;
import acidcompactor.orc.OrcProperties;
import java.util.Map;
import java.util.Optional;
import org.apache.orc.TypeDescription;

/**
 * What a table's files hold.
 *
 * @param columns without partition columns; taken from the files if absent
 * @param properties the table's, over the site's defaults
 * @param inferProperties whether the files suggest what the properties leave open
 */
public record TableFormat(
    TableKind kind,
    Optional<TypeDescription> columns,
    Map<String, String> properties,
    boolean inferProperties) {

  /** Whether a site's setting is a default for tables' files. */
  public static boolean isFormatProperty(String key) {
    return OrcProperties.isRelevant(key);
  }
}
