package acidcompactor.orc;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;

/** A stripe that we encoded, held in memory. */
record EncodedStripe(
    OrcProto.StripeInformation information,
    OrcProto.StripeStatistics statistics,
    int bufferSize,
    List<ByteBuffer> bytes)
    implements Stripe {

  @Override
  public OrcFile.WriterVersion writer() {
    return OrcFile.WriterVersion.ORC_14;
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    Compressor.Chunks.write(bytes, out);
  }
}
