package dev.trowel.core.internal.decision;

import dev.trowel.core.internal.secret.ProtectedSecret;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.ExtensionResource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What an event asks for. */
public enum Trigger {
  /** Nothing. */
  NONE,
  /**
   * A pass, unless the request is answered by the time that a worker is free. So no request is
   * served twice.
   */
  IF_OPEN,
  /** A pass, although the object may show no request. */
  ALWAYS;

  /** For an object that is new to the controller. */
  public static Trigger onAdd(ExtensionResource<?, ?> resource, boolean ignoreAnnotation) {
    if (Requests.isOpen(resource)) {
      return IF_OPEN;
    }
    return ignoreAnnotation ? ALWAYS : NONE;
  }

  /** For a change. No write of the lifecycle's own triggers anything. */
  public static Trigger onUpdate(
      ExtensionResource<?, ?> before,
      ExtensionResource<?, ?> after,
      String finalizer,
      boolean ignoreAnnotation) {
    boolean newGeneration = before.generation() != after.generation();
    if (!Requests.isPending(after)) {
      return ignoreAnnotation && newGeneration ? ALWAYS : NONE;
    }
    boolean changedByOthers =
        newGeneration
            || before.isDeleting() != after.isDeleting()
            || !before.labels().equals(after.labels())
            || !others(before.finalizers(), finalizer).equals(others(after.finalizers(), finalizer))
            || annotationsChangedByOthers(before, after);
    return changedByOthers ? IF_OPEN : NONE;
  }

  private static boolean annotationsChangedByOthers(
      ExtensionResource<?, ?> before, ExtensionResource<?, ?> after) {
    Map<String, String> expected = new HashMap<>(before.annotations());
    // We take requests away, but never lift a hold.
    if (Annotations.operation(after).isEmpty()
        && !Annotations.OPERATION_WAIT_FOR_STATE.equals(expected.get(Annotations.OPERATION))) {
      expected.remove(Annotations.OPERATION);
    }
    expected.compute(ProtectedSecret.ANNOTATION, (key, old) -> after.annotations().get(key));
    return !expected.equals(after.annotations());
  }

  private static List<String> others(List<String> finalizers, String ours) {
    return finalizers.stream().filter(name -> !name.equals(ours)).toList();
  }
}
