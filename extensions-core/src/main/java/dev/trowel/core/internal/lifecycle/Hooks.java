package dev.trowel.core.internal.lifecycle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.decision.Verdict;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.ExtensionResource;
import org.jspecify.annotations.Nullable;

/** The places at which a kind can add to the lifecycle. */
public interface Hooks<R extends ExtensionResource<?, ?>> {
  /** Judges an operation before anything is written. Pure. */
  default Verdict guard(R resource, Verb verb) {
    return Verdict.PROCEED;
  }

  /**
   * A merge patch that brings an object which a predecessor has served up to what this kind relies
   * on. It is sent when the controller starts, with no call and no status. Pure; empty if there is
   * nothing to do.
   */
  default ObjectNode adoption(R resource) {
    return Json.object();
  }

  /** Runs after {@code Processing}, but not in a migration. An exception reaches no status. */
  default Verdict prepare(Operation<R> operation) {
    return Verdict.PROCEED;
  }

  /** Runs before the success or the error is written. */
  default void outcome(Operation<R> operation, @Nullable Throwable failure) {}

  /** Runs before the finalizer is removed. */
  default void release(ApiClient api, R resource) {}
}
