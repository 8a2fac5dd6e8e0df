package acidcompactor.sandbox.server;

import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.tez.TezSessionState;
import org.apache.hadoop.hive.ql.hooks.QueryLifeTimeHook;
import org.apache.hadoop.hive.ql.hooks.QueryLifeTimeHookContext;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.jspecify.annotations.Nullable;

/**
 * Lends one warm Tez session to one query at a time.
 *
 * <p>Hive's Tez tasks expect a JVM each: they keep the current row id and their plan in static
 * fields, so two jobs at once would corrupt each other. A query waits here only after it has its
 * Hive locks, so the wait cannot deadlock with those. Queries without a Tez job never wait.
 */
public final class SharedTez implements QueryLifeTimeHook {
  private static final String HOOKS = "hive.query.lifetime.hooks";
  private static final ReentrantLock TURN = new ReentrantLock(true);
  private static @Nullable TezSessionState idle;

  static void install(HiveConf conf) {
    String others = conf.get(HOOKS, "");
    conf.set(HOOKS, SharedTez.class.getName() + (others.isBlank() ? "" : "," + others));
  }

  @Override
  public void beforeCompile(QueryLifeTimeHookContext context) {}

  @Override
  public void afterCompile(QueryLifeTimeHookContext context, boolean hasError) {}

  @Override
  public void beforeExecution(QueryLifeTimeHookContext context) {
    if (usesTez(context)) {
      borrow();
    }
  }

  @Override
  public void afterExecution(QueryLifeTimeHookContext context, boolean hasError) {
    if (TURN.isHeldByCurrentThread()) {
      giveBack();
    }
  }

  private static boolean usesTez(QueryLifeTimeHookContext context) {
    return !Utilities.getTezTasks(context.getHookContext().getQueryPlan().getRootTasks()).isEmpty();
  }

  private static void borrow() {
    TURN.lock();
    if (idle != null) {
      SessionState.get().setTezSession(idle);
    }
  }

  private static void giveBack() {
    try {
      SessionState session = SessionState.get();
      idle = session.getTezSession();
      session.setTezSession(null);
    } finally {
      TURN.unlock();
    }
  }
}
