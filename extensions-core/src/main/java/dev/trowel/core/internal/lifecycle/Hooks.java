package dev.trowel.core.internal.lifecycle;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.decision.Verdict;
import dev.trowel.core.model.ExtensionResource;

/** The four places at which a kind can add to the lifecycle. */
public interface Hooks<R extends ExtensionResource<?, ?>> {
  /** Judges an operation before anything is written. Pure. */
  default Verdict guard(R resource, Verb verb) {
    return Verdict.PROCEED;
  }

  /** Runs after {@code Processing}, but not in a migration. An exception reaches no status. */
  default Verdict prepare(Operation<R> operation) {
    return Verdict.PROCEED;
  }

  /** Runs before the success or the error is written. */
  default void outcome(Operation<R> operation, boolean succeeded) {}

  /** Runs before the finalizer is removed. */
  default void release(ApiClient api, R resource) {}
}
