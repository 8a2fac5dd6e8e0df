package acidcompactor.plan;

import java.util.List;
import java.util.Optional;

/**
 * What may be deleted from one directory, in that order.
 *
 * @param disagreement why nothing may be
 */
public record CleanupPlan(List<Deletable> removals, Optional<Disagreement> disagreement) {}
