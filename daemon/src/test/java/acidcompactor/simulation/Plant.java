package acidcompactor.simulation;

import acidcompactor.fake.FakeMetastore;
import acidcompactor.fake.Intercepted;
import acidcompactor.metastore.CompactionQueue;
import acidcompactor.metastore.Metastore;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.model.IdSet;
import acidcompactor.model.Txns;
import acidcompactor.model.WriteIds;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/** A fault that the simulation must catch, put between the daemons and their metastore. */
enum Plant {
  /** The cleaner does not wait for readers. */
  EARLY_DELETE(Variant.HIVE_4, "a listed file") {
    @Override
    Object around(FakeMetastore real, String method, Callable<Object> call) throws Exception {
      Object result = call.call();
      if (!(result instanceof Txns txns)) {
        return result;
      }
      return txns.withOpenOnly(
          id ->
              real.transactions().list().stream()
                  .noneMatch(txn -> txn.id().equals(id) && txn.user().equals("reader")));
    }
  },

  /** Hive's own rule: a partition's entry forgets aborts up to its write id. */
  PARTITION_FORGETS_ABORTS(Variant.HIVE_4_PARTITIONED, "a reader's rows") {
    @Override
    Object around(FakeMetastore real, String method, Callable<Object> call) throws Exception {
      if (!method.equals("markCleaned")) {
        return call.call();
      }
      List<QueueEntry> ready = ready(real);
      Object result = call.call();
      for (QueueEntry entry : ready) {
        if (entry.target().partition().isPresent() && !ready(real).contains(entry)) {
          real.queue().forgetAborts(CompactionQueue.Claim.of(entry), entry.highestWriteId());
        }
      }
      return result;
    }
  },

  /** Aborted writes above the entry's write id are left on disk, as if they were still open. */
  ABORTS_ABOVE_THE_ENTRY_STAY(Variant.HIVE_4, "a reader's rows") {
    @Override
    Object around(FakeMetastore real, String method, Callable<Object> call) throws Exception {
      Object result = call.call();
      if (!(result instanceof WriteIds ids) || ready(real).isEmpty()) {
        return result;
      }
      long bound = ready(real).get(0).highestWriteId().value();
      IdSet above = ids.aborted().filter(id -> id > bound);
      return new WriteIds(ids.highWatermark(), ids.open().union(above), ids.aborted().upTo(bound));
    }
  },

  /** A first base holds writes that an open snapshot has not seen. */
  NO_HORIZON(Variant.HIVE_3, "not enough history") {
    @Override
    Object around(FakeMetastore real, String method, Callable<Object> call) throws Exception {
      return method.equals("horizon") ? Optional.empty() : call.call();
    }
  },

  /** Sweeps forget nothing. */
  NO_FORGETTING(Variant.HIVE_3_PARTITIONED, "transactions on record") {
    @Override
    Object around(FakeMetastore real, String method, Callable<Object> call) throws Exception {
      return method.equals("forgetAborts") ? null : call.call();
    }
  },

  /** A sleeping worker's mark is taken for that of one long dead. */
  NO_QUARANTINE(Variant.OBJECT_STORE, "a disagreement") {
    @Override
    Object around(FakeMetastore real, String method, Callable<Object> call) throws Exception {
      return method.equals("now") ? ((Instant) call.call()).plus(Duration.ofHours(1)) : call.call();
    }

    @Override
    Optional<String> pauseAt() {
      return Optional.of("sync bucket");
    }
  };

  final Variant variant;

  /** Part of the message of the check that must fail. */
  final String symptom;

  Plant(Variant variant, String symptom) {
    this.variant = variant;
    this.symptom = symptom;
  }

  abstract Object around(FakeMetastore real, String method, Callable<Object> call) throws Exception;

  /** The sort of step at which a worker must sleep, and soon die, for it to do harm. */
  Optional<String> pauseAt() {
    return Optional.empty();
  }

  Metastore in(FakeMetastore real) {
    return new Intercepted(real, (method, call) -> around(real, method, call));
  }

  private static List<QueueEntry> ready(FakeMetastore real) throws Exception {
    return real.queue().inState(QueueEntry.State.READY_FOR_CLEANING);
  }
}
