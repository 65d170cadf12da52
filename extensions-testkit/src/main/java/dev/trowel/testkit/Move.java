package dev.trowel.testkit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What the gardenlet does to a shoot's namespace when the shoot moves to another seed. */
record Move(ApiClient api, String namespace) {
  /** The Secrets that it carries along. */
  List<AnyObject> persistentSecrets() {
    return Kinds.list(api, Kinds.SECRETS, namespace).stream().filter(Marks::isPersistent).toList();
  }

  /** Leaves the namespace without what extensions have generated, as on a new seed. */
  void leave(Duration limit) {
    awaitNone(
        limit,
        resource -> Marks.classOf(resource).isEmpty(),
        "the gardenlet blocks the migration while a ManagedResource without a class is left");
    Kinds.list(api, Crds.MANAGED_RESOURCES, namespace).forEach(api::delete);
    awaitNone(limit, resource -> true, "the old seed's ManagedResources did not go away");
    Kinds.list(api, Kinds.SECRETS, namespace).stream()
        .filter(Marks::isGenerated)
        .forEach(api::delete);
    GarbageCollector.collectable(api, namespace).forEach(api::delete);
  }

  /** Creates the carried Secrets that are absent. Their annotations do not travel. */
  void arrive(List<AnyObject> secrets) {
    for (AnyObject secret : secrets) {
      if (!api.exists(Kinds.SECRETS, new ObjectKey(namespace, secret.name()))) {
        ObjectNode copy = secret.json();
        copy.withObjectProperty("metadata").retain("name", "labels");
        api.create(Kinds.SECRETS, namespace, copy);
      }
    }
  }

  private void awaitNone(Duration limit, Predicate<AnyObject> which, String complaint) {
    Supplier<List<AnyObject>> left =
        () -> Kinds.list(api, Crds.MANAGED_RESOURCES, namespace).stream().filter(which).toList();
    if (!Polling.until(limit, () -> left.get().isEmpty())) {
      throw new AssertionError(complaint + ": " + left.get());
    }
  }
}
