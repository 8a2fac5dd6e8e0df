package acidcompactor.sandbox.hive3;

import java.util.concurrent.locks.ReentrantLock;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.hooks.QueryLifeTimeHook;
import org.apache.hadoop.hive.ql.hooks.QueryLifeTimeHookContext;

/** Hive's MapReduce tasks keep state in static fields, so two jobs would corrupt each other. */
public final class OneJobAtATime implements QueryLifeTimeHook {
  private static final ReentrantLock TURN = new ReentrantLock(true);

  public OneJobAtATime() {}

  @Override
  public void beforeCompile(QueryLifeTimeHookContext context) {}

  @Override
  public void afterCompile(QueryLifeTimeHookContext context, boolean hasError) {}

  @Override
  @SuppressWarnings("LockNotBeforeTry")
  public void beforeExecution(QueryLifeTimeHookContext context) {
    if (!Utilities.getMRTasks(context.getHookContext().getQueryPlan().getRootTasks()).isEmpty()) {
      TURN.lock();
    }
  }

  @Override
  public void afterExecution(QueryLifeTimeHookContext context, boolean hasError) {
    if (TURN.isHeldByCurrentThread()) {
      TURN.unlock();
    }
  }
}
