package acidcompactor.orc;

import acidcompactor.model.CompactionException;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcProto;
import org.apache.orc.StripeInformation;

/** Checks that a stripe's streams and chunks add up, without decompressing them. */
public final class StripeFraming {
  private static final int CHUNK_HEADER = 3;

  private StripeFraming() {}

  public static void check(OrcInput file, int index) throws CompactionException {
    StripeInformation stripe = file.stripes().get(index);
    OrcProto.StripeFooter footer = file.stripeFooter(index);
    long streams = footer.getStreamsList().stream().mapToLong(OrcProto.Stream::getLength).sum();
    if (streams != stripe.getIndexLength() + stripe.getDataLength()
        || footer.getColumnsCount() != file.schema().getMaximumId() + 1) {
      throw file.damaged("the footer of stripe " + index + " does not describe that stripe");
    }
    if (file.traits().codec() == CompressionKind.NONE) {
      return;
    }
    byte[] header = new byte[CHUNK_HEADER];
    long position = stripe.getOffset();
    for (OrcProto.Stream stream : footer.getStreamsList()) {
      long end = position + stream.getLength();
      int length = 0;
      while (position + CHUNK_HEADER <= end && length <= file.traits().bufferSize()) {
        file.read(position, header, CHUNK_HEADER);
        length = ((header[0] & 0xff) | (header[1] & 0xff) << 8 | (header[2] & 0xff) << 16) >>> 1;
        position += CHUNK_HEADER + length;
      }
      if (position != end || length > file.traits().bufferSize()) {
        throw file.damaged(
            "column " + stream.getColumn() + " of stripe " + index + " is cut into wrong chunks");
      }
    }
  }
}
