package acidcompactor.metastore.thrift;

import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.TableName;
import acidcompactor.metastore.Target;
import acidcompactor.model.WriteId;

/** HMS 4.1.0 binds an absent partition as a null of no type, which PostgreSQL rejects. */
final class PostgresFault {
  static final String REMEDY =
      "HMS 4.1.0 on PostgreSQL cannot forget the aborted transactions of a whole table, so they"
          + " pile up. Start it with -Dspring.jdbc.getParameterType.ignore=true, and add"
          + " preferQueryMode=simple to its JDBC URL.";

  private PostgresFault() {}

  static boolean caused(MetastoreException failure) {
    String text = String.valueOf(failure.getMessage());
    return text.contains("PSQLException") && text.contains("is NULL OR");
  }

  /** Tries it on a table that cannot exist. */
  static boolean isPresent(ThriftQueue queue) throws MetastoreException {
    try {
      queue.forgetAborts(
          Target.of(new TableName(LockRequests.OUR_DATABASE, "none")), new WriteId(1));
      return false;
    } catch (MetastoreException e) {
      if (!REMEDY.equals(e.getMessage())) {
        throw e;
      }
      return true;
    }
  }
}
