package acidcompactor.benchmark.workload;

import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.metastore.api.FieldSchema;

/** TPC-H's {@code lineitem}, starting over when it runs out. */
public final class LineItems {
  public static final int WIDTH = 16;
  private static final String MONEY = "decimal(12,2)";

  private static final List<FieldSchema> COLUMNS =
      List.of(
          column("l_orderkey", "bigint"),
          column("l_partkey", "bigint"),
          column("l_suppkey", "bigint"),
          column("l_linenumber", "int"),
          column("l_quantity", MONEY),
          column("l_extendedprice", MONEY),
          column("l_discount", MONEY),
          column("l_tax", MONEY),
          column("l_returnflag", "string"),
          column("l_linestatus", "string"),
          column("l_shipdate", "date"),
          column("l_commitdate", "date"),
          column("l_receiptdate", "date"),
          column("l_shipinstruct", "string"),
          column("l_shipmode", "string"),
          column("l_comment", "string"));

  private final LineItemGenerator generator;
  private Iterator<LineItem> items = Collections.emptyIterator();
  private long serial;

  public LineItems(double scale) {
    // Small runs take a prefix of scale factor 1, so that their values are as varied.
    generator = new LineItemGenerator(Math.max(1, scale), 1, 1);
  }

  /** A narrower table has the first columns, and a wider one several items side by side. */
  public static List<FieldSchema> columns(int width) {
    return IntStream.range(0, width)
        .mapToObj(
            i ->
                column(
                    COLUMNS.get(i % WIDTH).getName() + (i < WIDTH ? "" : i),
                    COLUMNS.get(i % WIDTH).getType()))
        .toList();
  }

  /** A row, as the Java objects that Hive's standard inspectors expect. */
  public List<Object> next(int width) {
    if (width == 1) {
      // Making whole items for millions of one-column rows would take minutes.
      return List.of(++serial);
    }
    List<Object> row = new ArrayList<>();
    while (row.size() < width) {
      row.addAll(next());
    }
    return row.subList(0, width);
  }

  private List<Object> next() {
    if (!items.hasNext()) {
      items = generator.iterator();
    }
    LineItem item = items.next();
    return List.of(
        item.getOrderKey(),
        item.getPartKey(),
        item.getSupplierKey(),
        item.getLineNumber(),
        hundredths(item.getQuantity() * 100),
        hundredths(item.getExtendedPriceInCents()),
        hundredths(item.getDiscountPercent()),
        hundredths(item.getTaxPercent()),
        item.getReturnFlag(),
        item.getStatus(),
        Date.ofEpochDay(item.getShipDate()),
        Date.ofEpochDay(item.getCommitDate()),
        Date.ofEpochDay(item.getReceiptDate()),
        item.getShipInstructions(),
        item.getShipMode(),
        item.getComment());
  }

  private static HiveDecimal hundredths(long value) {
    return HiveDecimal.create(BigDecimal.valueOf(value, 2));
  }

  private static FieldSchema column(String name, String type) {
    return new FieldSchema(name, type, "");
  }
}
