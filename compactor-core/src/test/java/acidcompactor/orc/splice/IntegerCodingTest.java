package acidcompactor.orc.splice;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.DoubleSummaryStatistics;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.orc.CompressionKind;
import org.apache.orc.PhysicalWriter;
import org.apache.orc.impl.BufferChunk;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OutStream;
import org.apache.orc.impl.RunLengthIntegerReaderV2;
import org.apache.orc.impl.RunLengthIntegerWriterV2;
import org.apache.orc.impl.writer.StreamOptions;

/** Our integer coding against ORC's own, in both directions. */
class IntegerCodingTest {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  private static long[] numbers(long seed, boolean signed) {
    Random random = new Random(seed);
    long[] numbers = new long[random.nextInt(6000)];
    LongSupplier shape = RandomColumns.numbers(random);
    int stretch = 1 << random.nextInt(13);
    for (int i = 0; i < numbers.length; i++) {
      shape = random.nextInt(stretch) == 0 ? RandomColumns.numbers(random) : shape;
      numbers[i] = shape.getAsLong() & (signed ? -1 : Long.MAX_VALUE);
    }
    return numbers;
  }

  private OutStream stream() {
    bytes.reset();
    return new OutStream(
        "test",
        new StreamOptions(1000),
        new PhysicalWriter.OutputReceiver() {
          @Override
          public void output(ByteBuffer buffer) {
            bytes.write(buffer.array(), buffer.position(), buffer.remaining());
          }

          @Override
          public void suppress() {}
        });
  }

  private byte[] encodedByOrc(long[] numbers, boolean signed, boolean aligned) throws IOException {
    RunLengthIntegerWriterV2 writer = new RunLengthIntegerWriterV2(stream(), signed, aligned);
    for (long number : numbers) {
      writer.write(number);
    }
    writer.flush();
    return bytes.toByteArray();
  }

  private byte[] encodedByUs(long[] numbers, boolean signed, boolean aligned) throws IOException {
    OutStream out = stream();
    IntegerEncoder encoder = new IntegerEncoder(out, signed, aligned);
    for (long number : numbers) {
      encoder.write(number);
    }
    encoder.drain();
    out.flush();
    return bytes.toByteArray();
  }

  private static long[] decodedByOrc(byte[] stream, int count, boolean signed) throws IOException {
    InStream in =
        InStream.create("test", new BufferChunk(ByteBuffer.wrap(stream), 0), 0, stream.length);
    RunLengthIntegerReaderV2 reader = new RunLengthIntegerReaderV2(in, signed, false);
    long[] numbers = new long[count];
    for (int i = 0; i < count; i++) {
      numbers[i] = reader.next();
    }
    assertThat(reader.hasNext()).isFalse();
    return numbers;
  }

  @Property(tries = 3000, seed = "20260103")
  void decodesWhatOrcEncodes(@ForAll long seed, @ForAll boolean signed, @ForAll boolean aligned)
      throws IOException {
    long[] numbers = numbers(seed, signed);
    StreamInput input = new StreamInput(new Decompressor(CompressionKind.NONE));
    input.open(ByteBuffer.wrap(encodedByOrc(numbers, signed, aligned)), 100);
    IntegerDecoder decoder = new IntegerDecoder(input, signed);
    long[] decoded = new long[numbers.length];
    decoder.read(decoded, decoded.length);
    decoder.input().requireEnd();
    assertThat(decoded).isEqualTo(numbers);
  }

  @Property(tries = 3000, seed = "20260104")
  void encodesWhatOrcDecodes(@ForAll long seed, @ForAll boolean signed, @ForAll boolean aligned)
      throws IOException {
    long[] numbers = numbers(seed, signed);
    assertThat(decodedByOrc(encodedByUs(numbers, signed, aligned), numbers.length, signed))
        .isEqualTo(numbers);
  }

  @Example
  void takesNoMoreRoomThanOrcOnAverage() throws IOException {
    Random random = new Random(20260105);
    DoubleSummaryStatistics ratios = new DoubleSummaryStatistics();
    for (int shape = 0; shape < 1000; shape++) {
      long[] numbers = LongStream.generate(RandomColumns.numbers(random)).limit(10_000).toArray();
      ratios.accept(
          (double) encodedByUs(numbers, true, true).length
              / encodedByOrc(numbers, true, true).length);
    }
    assertThat(ratios.getAverage()).isLessThan(1.02);
    assertThat(ratios.getMax()).isLessThan(2);
  }
}
