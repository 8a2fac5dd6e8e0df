package acidcompactor.orc;

import java.io.IOException;
import java.security.Key;
import java.util.List;
import org.apache.orc.impl.HadoopShims;
import org.apache.orc.impl.KeyProvider;
import org.apache.orc.impl.LocalKey;
import org.jspecify.annotations.Nullable;

/** Keeps ORC from looking for a key server: we refuse encrypted columns. */
public enum NoKeys implements KeyProvider {
  INSTANCE;

  @Override
  public List<String> getKeyNames() {
    return List.of();
  }

  @Override
  public HadoopShims.KeyMetadata getCurrentKeyVersion(String name) throws IOException {
    throw new IOException("no key named " + name);
  }

  @Override
  public LocalKey createLocalKey(HadoopShims.KeyMetadata key) throws IOException {
    throw new IOException("no key named " + key.getKeyName());
  }

  @Override
  public @Nullable Key decryptLocalKey(HadoopShims.KeyMetadata key, byte[] encrypted) {
    return null;
  }

  @Override
  public HadoopShims.KeyProviderKind getKind() {
    return HadoopShims.KeyProviderKind.UNKNOWN;
  }
}
