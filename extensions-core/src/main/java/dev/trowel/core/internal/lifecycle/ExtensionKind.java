package dev.trowel.core.internal.lifecycle;

import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.model.ExtensionResource;
import java.time.Duration;
import java.util.function.Function;

/** What sets one extension kind apart from the others. */
public record ExtensionKind<R extends ExtensionResource<?, ?>>(
    Class<R> type,
    String controllerName,
    String finalizer,
    Duration timeLimit,
    Function<Verb, Wording> wording) {
  /** The descriptions in the status for one operation. The last two are prefixes of the message. */
  public record Wording(String processing, String success, String error, String invalid) {
    /** For an operation without validation. */
    public Wording(String processing, String success, String error) {
      this(processing, success, error, error);
    }
  }
}
