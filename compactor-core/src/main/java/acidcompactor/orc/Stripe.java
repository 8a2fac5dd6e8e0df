package acidcompactor.orc;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;

/** A finished stripe, ready to be appended to a file. */
public interface Stripe {
  /** Its lengths and row count. The offset means nothing. */
  OrcProto.StripeInformation information();

  OrcProto.StripeStatistics statistics();

  /** The largest that one of its chunks can be when it is decompressed. */
  int bufferSize();

  OrcFile.WriterVersion writer();

  void writeTo(OutputStream out) throws IOException;
}
