package dev.trowel.seed.manifests;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.wait.Polling;
import dev.trowel.core.internal.shared.workload.Readiness;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ResourceKind;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Applies and deletes objects in one seed cluster. What does not carry our label is not ours. */
record SeedObjects(ApiClient api, String seedName, Duration timeout) {
  /** Holds the Seed's name on each object that we have created or adopted. */
  static final String OWNER_LABEL = "trowel.dev/seed";

  /** With any value, keeps an object from being deleted. */
  static final String KEEP = "trowel.dev/keep";

  private static final Duration UNTIL_DISCOVERED = Duration.ofSeconds(5);

  /**
   * Gives an object a namespace if its kind has them, and takes it away if not. A kind that is
   * still unknown is left as it is.
   */
  void place(ObjectNode object, List<ObjectNode> crds) {
    ObjectId id = ObjectId.of(object);
    crds.stream()
        .filter(crd -> id.is(crd.at("/spec/group").asText(), crd.at("/spec/names/kind").asText()))
        .findFirst()
        .map(crd -> crd.at("/spec/scope").asText().equals("Namespaced"))
        .or(() -> discover(id, object.path("apiVersion").asText()).map(ResourceKind::namespaced))
        .ifPresent(
            namespaced -> {
              if (!namespaced) {
                object.withObjectProperty("metadata").remove("namespace");
              } else if (id.namespace().isEmpty()) {
                object.withObjectProperty("metadata").put("namespace", Basics.GARDEN);
              }
            });
  }

  /** Applies a bundle, Namespaces and CRDs first, and waits until all of it is ready. */
  void apply(Bundle bundle) throws InterruptedException {
    Stopwatch spent = Stopwatch.createStarted();
    Map<Boolean, List<ObjectNode>> first =
        bundle.objects().stream()
            .collect(
                Collectors.partitioningBy(
                    object ->
                        ObjectId.of(object).definesKind()
                            || ObjectId.of(object).is("", "Namespace")));
    for (boolean stage : List.of(true, false)) {
      Map<ObjectId, ResourceKind<AnyObject>> applied = new LinkedHashMap<>();
      for (ObjectNode object : requireNonNull(first.get(stage))) {
        stopIfCancelled();
        ObjectId id = ObjectId.of(object);
        ResourceKind<AnyObject> kind = kindOf(id, object.path("apiVersion").asText());
        if (apply(id, kind, object, bundle.ifPresent())) {
          applied.put(id, kind);
        }
      }
      for (Map.Entry<ObjectId, ResourceKind<AnyObject>> each : applied.entrySet()) {
        api.await(
            each.getValue(),
            each.getKey().key(),
            timeout.minus(spent.elapsed()),
            now -> now.map(Readiness::reasonNotReady).orElse(Optional.of("has gone")));
      }
    }
  }

  /**
   * Deletes the given objects if they are ours and may be deleted, last first, and waits until they
   * have gone.
   */
  void delete(List<ObjectId> ids) throws InterruptedException {
    Stopwatch spent = Stopwatch.createStarted();
    List<AnyObject> deleted = new ArrayList<>();
    for (ObjectId id : Lists.reverse(ids)) {
      stopIfCancelled();
      // An entry of the wrong scope was never applied, and must not be taken for the object of the
      // same name in the right scope.
      api.discoverInGroup(id.group(), id.kind())
          .filter(kind -> id.mayBeDeleted() && kind.namespaced() != id.namespace().isEmpty())
          .flatMap(kind -> api.get(kind, id.key()))
          .filter(found -> isOurs(found) && !found.annotations().containsKey(KEEP))
          .ifPresent(
              found -> {
                api.delete(found);
                deleted.add(found);
              });
    }
    for (AnyObject object : deleted) {
      api.await(
          object.resourceKind().orElseThrow(),
          object.key(),
          timeout.minus(spent.elapsed()),
          now ->
              now.filter(found -> found.uid().equals(object.uid()))
                  .map(found -> "is still held by its finalizers " + found.finalizers()));
    }
  }

  /** Returns whether the object was applied. */
  private boolean apply(
      ObjectId id, ResourceKind<AnyObject> kind, ObjectNode object, Bundle.IfPresent ifPresent) {
    Optional<AnyObject> present = api.get(kind, id.key());
    if (present.isPresent() && (ifPresent == Bundle.IfPresent.LEAVE || !isOurs(present.get()))) {
      if (id.is("", "Namespace")) {
        // By merge patch, since a later apply that left one out would remove it.
        api.writer(present.get()).editJson(namespace -> addMissingMetadata(namespace, object));
        return false;
      }
      if (ifPresent == Bundle.IfPresent.LEAVE || ifPresent == Bundle.IfPresent.LEAVE_FOREIGN) {
        return false;
      }
      checkState(
          !present.get().annotations().containsKey("resources.gardener.cloud/origin"),
          "%s belongs to Gardener's resource manager",
          id);
      checkState(
          !present.get().labels().containsKey(OWNER_LABEL),
          "%s belongs to the Seed %s",
          id,
          present.get().labels().get(OWNER_LABEL));
      checkState(
          ifPresent == Bundle.IfPresent.ADOPT,
          "%s exists and is not ours; remove it, or let its group adopt it",
          id);
    }
    ObjectNode body = object.deepCopy();
    body.withObject("/metadata/labels").put(OWNER_LABEL, seedName);
    try {
      api.managedBy("trowel-seed").apply(AnyObject.of(body), present.isPresent());
    } catch (KubernetesClientException | ExtensionException e) {
      throw new ExtensionException(id + " could not be applied: " + ApiFailure.messageOf(e));
    }
    return true;
  }

  private static void addMissingMetadata(ObjectNode namespace, ObjectNode wanted) {
    for (String map : List.of("/metadata/labels", "/metadata/annotations")) {
      wanted
          .at(map)
          .forEachEntry((key, value) -> namespace.withObject(map).putIfAbsent(key, value));
    }
  }

  /** Discovery lags a moment behind a CRD that has just been established. */
  private ResourceKind<AnyObject> kindOf(ObjectId id, String apiVersion)
      throws InterruptedException {
    Polling.until(
        UNTIL_DISCOVERED,
        () ->
            discover(id, apiVersion).isPresent()
                ? Optional.empty()
                : Optional.of(id + ": the cluster does not serve this kind in " + apiVersion));
    ResourceKind<AnyObject> kind = discover(id, apiVersion).orElseThrow();
    checkState(
        kind.namespaced() != id.namespace().isEmpty(),
        "%s: metadata.namespace does not fit the scope of its kind",
        id);
    return kind;
  }

  private Optional<ResourceKind<AnyObject>> discover(ObjectId id, String apiVersion) {
    try {
      return api.discover(apiVersion, id.kind());
    } catch (IllegalArgumentException e) {
      throw new ExtensionException(id.toString(), e);
    }
  }

  private boolean isOurs(ApiObject object) {
    return seedName.equals(object.labels().get(OWNER_LABEL));
  }

  private static void stopIfCancelled() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }
}
