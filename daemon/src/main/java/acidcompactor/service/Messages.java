package acidcompactor.service;

import acidcompactor.metastore.MetastoreException;
import acidcompactor.metastore.QueueEntry;
import acidcompactor.model.CompactionException;

/** The queue has one text for each entry, so its first words also say how the entry ended. */
public final class Messages {
  private static final String SKIPPED = "Skipped: ";
  private static final String HANDED_BACK = "Handed back: ";

  private Messages() {}

  static String skipped(String why) {
    return SKIPPED + why;
  }

  static String handedBack(String why) {
    return HANDED_BACK + why;
  }

  /** Whether there was nothing to do. */
  public static boolean isSkipped(QueueEntry entry) {
    return entry.message().orElse("").startsWith(SKIPPED);
  }

  /** Whether a new entry carries on from this one. */
  public static boolean isHandedBack(QueueEntry entry) {
    return entry.message().orElse("").startsWith(HANDED_BACK);
  }

  /** An exception as a sentence for an operator. */
  public static String of(Throwable failure) {
    return failure instanceof CompactionException || failure instanceof MetastoreException
        ? String.valueOf(failure.getMessage())
        : CompactionException.describe(failure).replaceFirst("\\.?$", ".");
  }
}
