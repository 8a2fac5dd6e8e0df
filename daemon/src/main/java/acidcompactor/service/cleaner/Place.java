package acidcompactor.service.cleaner;

import acidcompactor.metastore.Partition;
import acidcompactor.metastore.Table;
import acidcompactor.service.Warehouse;
import acidcompactor.storage.Lister;
import acidcompactor.storage.Location;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A directory of a table. One that a dynamic-partition write has made may be no partition. */
record Place(Location location, Optional<Partition> partition) {
  /** Every directory that a write to a partitioned table may have reached. */
  static Collection<Place> allOf(Table table, Warehouse warehouse) throws IOException {
    Map<String, Place> places = new TreeMap<>();
    Location root = warehouse.locate(Partition.wholeOf(table));
    for (String below : Lister.keyValueDirectories(root)) {
      Location location = warehouse.locate(table.name(), root.resolve(below));
      places.put(location.toString(), new Place(location, Optional.empty()));
    }
    for (Partition partition : warehouse.metastore().catalog().partitions(table)) {
      Location location = warehouse.locate(partition);
      places.put(location.toString(), new Place(location, Optional.of(partition)));
    }
    return places.values();
  }
}
