package acidcompactor.orc.splice;

import static java.nio.charset.StandardCharsets.UTF_8;

import acidcompactor.orc.Schemas;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.MultiValuedColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.orc.TypeDescription;

/** Fills column vectors with values in the shapes that ORC's encodings tell apart. */
final class RandomColumns {
  private final Random random;
  private final int distinctStrings;
  private final boolean nulls;

  RandomColumns(Random random) {
    this.random = random;
    this.distinctStrings = new int[] {1, 7, 3000, Integer.MAX_VALUE}[random.nextInt(4)];
    this.nulls = random.nextInt(3) > 0;
  }

  /** Constant, even, rising, falling, repeating, random, or narrow with a few wide ones. */
  static LongSupplier numbers(Random random) {
    int shift = random.nextInt(64);
    long[] last = {random.nextLong() >> random.nextInt(64)};
    long step = random.nextLong() >> shift;
    return switch (random.nextInt(9)) {
      case 0 -> () -> last[0];
      case 1 -> () -> last[0] += step;
      case 2 -> () -> last[0] += random.nextInt(60) == 0 ? 2 : 1;
      case 3 -> () -> last[0] += random.nextLong() >>> Math.max(1, shift);
      case 4 -> () -> last[0] -= random.nextInt(9);
      case 5 -> () -> last[0] = random.nextInt(12) == 0 ? random.nextLong() >> shift : last[0];
      case 6 ->
          () ->
              (step >> 30)
                  + (random.nextInt(70) == 0 ? random.nextLong() >>> shift : random.nextInt(50));
      case 7 -> () -> random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE;
      default -> () -> random.nextLong() >> shift;
    };
  }

  void fill(TypeDescription type, ColumnVector vector, int count) {
    vector.ensureSize(count, false);
    double nullShare = nulls ? new double[] {0, 0, 0.001, 0.3, 1}[random.nextInt(5)] : 0;
    vector.noNulls = nullShare == 0;
    LongSupplier numbers = numbers(random);
    for (int i = 0; i < count; i++) {
      vector.isNull[i] = random.nextDouble() < nullShare;
      set(type, vector, i, numbers.getAsLong());
    }
    List<TypeDescription> children = Schemas.children(type);
    if (vector instanceof StructColumnVector struct) {
      for (int field = 0; field < children.size(); field++) {
        fill(children.get(field), struct.fields[field], count);
      }
    } else if (vector instanceof ListColumnVector list) {
      fill(children.get(0), list.child, list.childCount);
    } else if (vector instanceof MapColumnVector map) {
      fill(children.get(0), map.keys, map.childCount);
      fill(children.get(1), map.values, map.childCount);
    }
  }

  private void set(TypeDescription type, ColumnVector vector, int row, long number) {
    if (vector instanceof LongColumnVector longs) {
      longs.vector[row] =
          switch (type.getCategory()) {
            case BOOLEAN -> number & 1;
            case BYTE -> (byte) number;
            case SHORT -> (short) number;
            case INT -> (int) number;
            case DATE -> number % 100_000;
            default -> number;
          };
    } else if (vector instanceof DoubleColumnVector doubles) {
      doubles.vector[row] = number % 1000 == 7 ? Double.NaN : (float) number / 8;
    } else if (vector instanceof DecimalColumnVector decimals) {
      BigInteger digits =
          BigInteger.valueOf(number).pow(3).remainder(BigInteger.TEN.pow(type.getPrecision()));
      decimals.set(row, HiveDecimal.create(digits, type.getScale()));
    } else if (vector instanceof TimestampColumnVector times) {
      long seconds = number % 9_000_000_000L;
      times.nanos[row] =
          seconds == -1 ? 0 : random.nextInt(1000) * (int) Math.pow(10, random.nextInt(7));
      times.time[row] = seconds * 1000 + times.nanos[row] / 1_000_000;
      times.setIsUTC(true);
    } else if (vector instanceof BytesColumnVector bytes) {
      int value = random.nextInt(distinctStrings);
      String text = value == 3 ? "" : ("é" + value).repeat(value % 2000 == 5 ? 900 : 1);
      bytes.setRef(row, text.getBytes(UTF_8), 0, text.getBytes(UTF_8).length);
    } else if (vector instanceof MultiValuedColumnVector many) {
      many.offsets[row] = many.childCount;
      many.lengths[row] = random.nextInt(3000) == 0 ? 1500 : random.nextInt(3);
      many.childCount += (int) many.lengths[row];
    }
  }
}
