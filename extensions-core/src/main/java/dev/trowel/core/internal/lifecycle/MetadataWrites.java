package dev.trowel.core.internal.lifecycle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Writer;
import dev.trowel.core.internal.decision.Decision;
import dev.trowel.core.internal.decision.Requests;
import dev.trowel.core.internal.decision.Step;
import dev.trowel.core.internal.decision.Trait;
import dev.trowel.core.internal.patch.MetadataPatch;
import dev.trowel.core.json.Json;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.resource.ApiObject;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One reconcile's writes to the finalizer and the operation annotation.
 *
 * @param stillDecided whether a version of the object leads to this reconcile's decision
 */
record MetadataWrites<R extends ExtensionResource<?, ?>>(
    ExtensionKind<R> kind, ApiClient client, Writer<R> writer, Predicate<R> stillDecided) {
  /** Takes the steps of a decision that calls no actuator. */
  Outcome decline(Decision decision) {
    if (decision.steps().contains(Step.DROP_RECONCILE) && !dropReconcile()) {
      return Outcome.again();
    }
    if (decision.steps().contains(Step.RELEASE)) {
      release(false);
    }
    return Outcome.done();
  }

  boolean claim() {
    return whileDecided(
        Writer.Part.MAIN, now -> withoutReconcile(now).addFinalizer(kind.finalizer()).build());
  }

  /** Whether the object on the server leads to the decision that the cached one led to. */
  boolean reread() {
    return stillDecided.test(writer.reread());
  }

  /** Sends nothing if the object says so already. */
  void noteRepeat(boolean wanted) {
    writer.setAnnotation(Requests.REPEAT, wanted ? "true" : null);
  }

  boolean dropReconcile() {
    return whileDecided(Writer.Part.MAIN, now -> withoutReconcile(now).build());
  }

  void release(boolean migrated) {
    kind.hooks.release(client, writer.current());
    if (migrated && kind.is(Trait.MIGRATE_DROPS_ALL_FINALIZERS)) {
      writer.patch(
          Writer.Part.MAIN,
          Writer.Guard.VERSION,
          now -> new MetadataPatch(now).finalizers(List.of()).build());
    } else {
      writer.removeFinalizer(kind.finalizer());
    }
  }

  /** Removes the request that a version showed, unless it has been made anew since. */
  void removeRequest(R served, String operation) {
    writer.patch(
        Writer.Part.MAIN,
        Writer.Guard.VERSION,
        now ->
            Requests.isStill(served, now)
                ? new MetadataPatch(now).removeAnnotation(Annotations.OPERATION, operation).build()
                : Json.object());
  }

  /**
   * A write that follows from the decision. Returns false, with nothing written, if it no longer
   * does.
   */
  boolean whileDecided(Writer.Part part, Function<R, ObjectNode> change) {
    return writer.retrying(
        now -> {
          boolean decided = stillDecided.test(now);
          if (decided) {
            writer.patchOnce(part, change.apply(now));
          }
          return decided;
        });
  }

  private static MetadataPatch withoutReconcile(ApiObject resource) {
    return new MetadataPatch(resource)
        .removeAnnotation(Annotations.OPERATION, Annotations.OPERATION_RECONCILE);
  }
}
