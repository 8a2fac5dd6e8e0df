package acidcompactor.benchmark.workload;

import java.util.List;

/** Supplies rows, as the Java objects that Hive's standard inspectors expect. */
interface RowSource {
  List<Object> next();
}
