package dev.trowel.core.model;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a controller did last, or is doing. A text that the stored object lacks is empty.
 *
 * @param type what was done
 * @param state how far it has come
 * @param progress 0 to 100
 * @param description a line for people
 * @param lastUpdateTime when this was written, in whole seconds
 */
public record LastOperation(
    OperationType type,
    OperationState state,
    int progress,
    String description,
    @Nullable Instant lastUpdateTime) {
  /** Fills in what is absent. */
  public LastOperation {
    type = requireNonNullElse(type, new OperationType(""));
    state = requireNonNullElse(state, new OperationState(""));
    description = requireNonNullElse(description, "");
  }

  /** Whether the state is {@code Succeeded}. */
  public boolean succeeded() {
    return state.equals(OperationState.SUCCEEDED);
  }
}
