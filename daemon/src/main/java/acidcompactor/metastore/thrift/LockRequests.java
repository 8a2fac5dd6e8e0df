package acidcompactor.metastore.thrift;

import acidcompactor.metastore.Identity;
import acidcompactor.metastore.Target;
import java.util.List;
import org.apache.hadoop.hive.metastore.api.DataOperationType;
import org.apache.hadoop.hive.metastore.api.LockComponent;
import org.apache.hadoop.hive.metastore.api.LockLevel;
import org.apache.hadoop.hive.metastore.api.LockRequest;
import org.apache.hadoop.hive.metastore.api.LockType;

/** The locks that we ask for. */
final class LockRequests {
  /** No real database can have this name, so our own locks never meet a query's. */
  static final String OUR_DATABASE = "acid-compactor";

  private LockRequests() {}

  static LockRequest of(List<LockComponent> components, Identity identity, String agent) {
    LockRequest request = new LockRequest(components, identity.user(), identity.host());
    request.setAgentInfo(agent);
    return request;
  }

  /** The lock that Hive's worker takes. */
  static LockComponent shared(Target target) {
    LockComponent component =
        new LockComponent(
            LockType.SHARED_READ,
            target.partition().isPresent() ? LockLevel.PARTITION : LockLevel.TABLE,
            target.table().database());
    component.setTablename(target.table().table());
    target.partition().ifPresent(component::setPartitionname);
    component.setOperationType(DataOperationType.SELECT);
    component.setIsTransactional(true);
    return component;
  }

  static LockComponent exclusive(String name) {
    LockComponent component = new LockComponent(LockType.EXCLUSIVE, LockLevel.TABLE, OUR_DATABASE);
    component.setTablename(name);
    component.setOperationType(DataOperationType.NO_TXN);
    component.setIsTransactional(false);
    return component;
  }
}
