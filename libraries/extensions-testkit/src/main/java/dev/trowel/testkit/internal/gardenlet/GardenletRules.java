package dev.trowel.testkit.internal.gardenlet;

import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** What the gardenlet concludes from an extension object. */
public final class GardenletRules {
  private GardenletRules() {}

  /** The first reason for which the gardenlet would go on waiting; empty if the object is ready. */
  public static Optional<String> whyNotReady(
      ExtensionResource<?, ?> resource, Optional<String> timestampWritten) {
    if (timestampWritten.isPresent()
        && !timestampWritten.equals(Annotations.get(resource, Annotations.TIMESTAMP))) {
      return Optional.of("its timestamp is not the one that the gardenlet wrote");
    }
    if (resource.lastError().isPresent()) {
      return Optional.of("it has a lastError");
    }
    if (resource.observedGeneration() != resource.generation()) {
      return Optional.of("its observedGeneration is behind");
    }
    if (Annotations.operation(resource).isPresent()) {
      return Optional.of("it still has the operation annotation");
    }
    if (resource.lastOperation().filter(LastOperation::succeeded).isEmpty()) {
      return Optional.of("its last operation has not succeeded");
    }
    return isAnswered(resource)
        ? Optional.empty()
        : Optional.of("its last operation is older than the request");
  }

  /** Whether a write of the spec asks for a reconcile although the shoot has no task for it. */
  public static boolean asksAgain(ExtensionResource<?, ?> resource) {
    boolean unparsable =
        Annotations.get(resource, Annotations.TIMESTAMP).isPresent()
            && Annotations.timestamp(resource).isEmpty();
    return unparsable
        || resource
            .lastOperation()
            .filter(last -> !last.succeeded() || !isAnswered(resource))
            .isPresent();
  }

  /** Whether the present request has ended in an error that fails the shoot. */
  public static boolean givesUp(ExtensionResource<?, ?> resource) {
    return !isReconcileRequested(resource)
        && resource.observedGeneration() == resource.generation()
        && resource
            .lastOperation()
            .filter(last -> last.state().equals(OperationState.ERROR))
            .isPresent()
        && resource.lastError().stream()
            .flatMap(error -> error.codes().stream())
            .anyMatch(ErrorCode::failsShoot);
  }

  public static boolean isReconcileRequested(ExtensionResource<?, ?> resource) {
    return Annotations.operation(resource).equals(Optional.of(Annotations.OPERATION_RECONCILE));
  }

  private static boolean isAnswered(ExtensionResource<?, ?> resource) {
    Instant answered =
        resource.lastOperation().map(LastOperation::lastUpdateTime).orElse(Instant.MIN);
    return Annotations.timestamp(resource)
        .filter(asked -> asked.truncatedTo(ChronoUnit.SECONDS).isAfter(answered))
        .isEmpty();
  }
}
