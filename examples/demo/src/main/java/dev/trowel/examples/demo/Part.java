package dev.trowel.examples.demo;

import static java.util.Objects.requireNonNull;

import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.OperationType;
import dev.trowel.testkit.Gardenlet;
import dev.trowel.testkit.Handover;
import java.util.concurrent.atomic.AtomicReference;

/** One extension object of the shoot. Each operation on it is shown. */
final class Part<R extends ExtensionResource<?, ?>> {
  private final Gardenlet gardenlet;
  private final Narrator narrator;
  private final Class<R> kind;
  private final AtomicReference<Handover<R>> handover = new AtomicReference<>();
  private R resource;

  /** Creates the object, and does not wait. */
  Part(Gardenlet gardenlet, Narrator narrator, Class<R> kind, String spec) {
    this.gardenlet = gardenlet;
    this.narrator = narrator;
    this.kind = kind;
    this.resource = gardenlet.create(kind, spec);
  }

  R resource() {
    return resource;
  }

  void awaitSucceeded(OperationType type) {
    resource = gardenlet.awaitSucceeded(resource, type);
    narrator.show(resource);
  }

  void awaitError() {
    narrator.show(
        gardenlet.await(
            resource,
            "report an error",
            now ->
                now.lastOperation()
                    .filter(last -> last.state().equals(OperationState.ERROR))
                    .isPresent()));
  }

  void reconcile(String specPatch) {
    gardenlet.requestReconcile(resource, specPatch);
    awaitSucceeded(OperationType.RECONCILE);
  }

  void migrate() {
    narrator.showLast(kind, resource, () -> handover.set(gardenlet.migrate(resource)));
  }

  void restore() {
    resource = gardenlet.restore(requireNonNull(handover.get()));
    awaitSucceeded(OperationType.RESTORE);
  }

  void delete() {
    narrator.showLast(kind, resource, () -> gardenlet.deleteAndAwaitGone(resource));
  }
}
