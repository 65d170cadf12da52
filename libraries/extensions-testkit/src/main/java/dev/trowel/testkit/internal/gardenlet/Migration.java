package dev.trowel.testkit.internal.gardenlet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.Shoot.NamedResource;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.Crds;
import dev.trowel.testkit.internal.Polling;
import dev.trowel.testkit.internal.StandInKinds;
import dev.trowel.testkit.internal.resources.GarbageCollector;
import dev.trowel.testkit.internal.resources.Marks;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What the gardenlet does to a shoot's namespace in a control plane migration. */
public record Migration(KubernetesClient client, ApiClient api, String namespace) {
  /** The objects that an extension object's status refers to. */
  public List<GenericKubernetesResource> objectsOf(ExtensionResource<?, ?> resource) {
    return resource.resources().stream()
        .map(NamedResource::resourceRef)
        .map(
            ref ->
                client
                    .genericKubernetesResources(ref.apiVersion(), ref.kind())
                    .inNamespace(namespace)
                    .withName(ref.name())
                    .require())
        .toList();
  }

  /** The Secrets that it carries along. */
  public List<AnyObject> persistentSecrets() {
    return StandInKinds.list(api, Kinds.SECRETS, namespace).stream()
        .filter(Marks::isPersistent)
        .toList();
  }

  /** Leaves the namespace without what extensions have generated, as on a new seed. */
  public void leave(Duration limit) {
    awaitNone(
        limit,
        resource -> Marks.classOf(resource).isEmpty(),
        "the gardenlet blocks the migration while a ManagedResource without a class is left");
    StandInKinds.list(api, Crds.MANAGED_RESOURCES, namespace).forEach(api::delete);
    awaitNone(limit, resource -> true, "the old seed's ManagedResources did not go away");
    StandInKinds.list(api, Kinds.SECRETS, namespace).stream()
        .filter(Marks::isGenerated)
        .forEach(api::delete);
    GarbageCollector.collectable(api, namespace).forEach(api::delete);
  }

  /** Creates the carried objects, and those Secrets that are absent, without their annotations. */
  public void arrive(List<GenericKubernetesResource> objects, List<AnyObject> secrets) {
    for (GenericKubernetesResource object : objects) {
      GenericKubernetesResource copy = client.getKubernetesSerialization().clone(object);
      ObjectMeta old = object.getMetadata();
      copy.setMetadata(
          new ObjectMetaBuilder()
              .withName(old.getName())
              .withNamespace(namespace)
              .withLabels(old.getLabels())
              .withAnnotations(old.getAnnotations())
              .build());
      client.resource(copy).create();
    }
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
        () ->
            StandInKinds.list(api, Crds.MANAGED_RESOURCES, namespace).stream()
                .filter(which)
                .toList();
    if (!Polling.until(limit, () -> left.get().isEmpty())) {
      throw new AssertionError(complaint + ": " + left.get());
    }
  }
}
