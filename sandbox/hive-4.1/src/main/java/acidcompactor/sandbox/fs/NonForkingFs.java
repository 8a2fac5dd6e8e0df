package acidcompactor.sandbox.fs;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.DelegateToFileSystem;

/**
 * {@link NonForkingFileSystem} for {@code FileContext}, with which Tez sets up each task's working
 * directory.
 */
public final class NonForkingFs extends DelegateToFileSystem {
  public NonForkingFs(URI uri, Configuration conf) throws IOException, URISyntaxException {
    super(uri, new NioRawFileSystem(), conf, "file", false);
  }

  /** Local names need not follow the rules of HDFS. */
  @Override
  public boolean isValidName(String name) {
    return true;
  }
}
