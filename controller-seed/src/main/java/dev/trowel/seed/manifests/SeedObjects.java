package dev.trowel.seed.manifests;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ApiFailures;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.json.Json;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Applies and deletes objects in one seed cluster. What does not carry our label is not ours. */
final class SeedObjects {
  /** Holds the Seed's name on each object that we have created or adopted. */
  static final String OWNER_LABEL = "trowel.dev/seed";

  /** With any value, keeps an object from being deleted. */
  static final String KEEP = "trowel.dev/keep";

  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration UNTIL_DISCOVERED = Duration.ofSeconds(5);

  private final Api api;
  private final Discovery discovery;
  private final String seedName;
  private final Duration timeout;

  SeedObjects(Api api, String seedName, Duration timeout) {
    this.api = api;
    this.discovery = new Discovery(api);
    this.seedName = seedName;
    this.timeout = timeout;
  }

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
        .or(
            () ->
                discovery
                    .find(id, object.path("apiVersion").asText())
                    .map(ResourceKind::namespaced))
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
    long deadline = System.nanoTime() + timeout.toNanos();
    Map<Boolean, List<ObjectNode>> first =
        bundle.objects().stream()
            .collect(
                Collectors.partitioningBy(
                    object ->
                        ObjectId.of(object).definesKind()
                            || ObjectId.of(object).is("", "Namespace")));
    for (boolean stage : List.of(true, false)) {
      List<Supplier<Optional<String>>> checks = new ArrayList<>();
      for (ObjectNode object : requireNonNull(first.get(stage))) {
        stopIfCancelled();
        ObjectId id = ObjectId.of(object);
        ResourceKind<AnyObject> kind = kindOf(id, object.path("apiVersion").asText());
        if (apply(id, kind, object, bundle.ifPresent())) {
          checks.add(
              () ->
                  api.get(kind, id.key())
                      .map(now -> Readiness.lack(id, now.json()))
                      .orElse(Optional.of("has gone"))
                      .map(lack -> id + " " + lack));
        }
      }
      for (Supplier<Optional<String>> check : checks) {
        waitOut(deadline, check);
      }
    }
  }

  /**
   * Deletes those of the objects that are ours and may go, last first, and waits until they have
   * gone.
   */
  void delete(List<ObjectId> ids) throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    List<Supplier<Optional<String>>> checks = new ArrayList<>();
    for (ObjectId id : Lists.reverse(ids)) {
      stopIfCancelled();
      // An entry of the wrong scope was never applied, and must not be taken for the object of that
      // name.
      discovery
          .find(id)
          .filter(kind -> id.mayBeDeleted() && kind.namespaced() != id.namespace().isEmpty())
          .ifPresent(
              kind ->
                  api.get(kind, id.key())
                      .filter(found -> isOurs(found) && !found.annotations().containsKey(KEEP))
                      .ifPresent(
                          found -> {
                            api.deleteIfPresent(kind, found, Writer.Guard.IDENTITY);
                            checks.add(
                                () ->
                                    api.get(kind, id.key())
                                        .filter(now -> now.uid().equals(found.uid()))
                                        .map(
                                            now ->
                                                id
                                                    + " is still held by its finalizers "
                                                    + now.finalizers()));
                          }));
    }
    for (Supplier<Optional<String>> check : checks) {
      waitOut(deadline, check);
    }
  }

  /** Returns whether the object was applied. */
  private boolean apply(
      ObjectId id, ResourceKind<AnyObject> kind, ObjectNode object, Bundle.IfPresent ifPresent) {
    Optional<AnyObject> present = api.get(kind, id.key());
    if (present.isPresent() && (ifPresent == Bundle.IfPresent.LEAVE || !isOurs(present.get()))) {
      if (id.is("", "Namespace")) {
        addMissingMetadata(kind, present.get(), object);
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
      api.send(
          "PATCH",
          kind.path(id.key()) + "?fieldManager=trowel-seed&force=" + present.isPresent(),
          "application/apply-patch+yaml",
          Json.text(body));
    } catch (KubernetesClientException e) {
      // The server's message can quote a value.
      throw new ExtensionException(
          id
              + " could not be applied: "
              + (id.is("", "Secret") && e.getCode() > 0
                  ? "the server answered " + e.getCode()
                  : ApiFailures.messageOf(e)));
    }
    return true;
  }

  /** By merge patch, since a later apply that left one out would remove it. */
  private void addMissingMetadata(
      ResourceKind<AnyObject> kind, AnyObject namespace, ObjectNode wanted) {
    new Writer<>(api, kind, namespace)
        .patch(
            Api.Part.MAIN,
            Writer.Guard.VERSION,
            now -> {
              ObjectNode patch = Json.object();
              Map.of("labels", now.labels(), "annotations", now.annotations())
                  .forEach(
                      (map, present) ->
                          wanted
                              .path("metadata")
                              .path(map)
                              .forEachEntry(
                                  (key, value) -> {
                                    if (!present.containsKey(key)) {
                                      patch
                                          .withObjectProperty("metadata")
                                          .withObjectProperty(map)
                                          .set(key, value);
                                    }
                                  }));
              return patch;
            });
  }

  /** Discovery lags a moment behind a CRD that has just been established. */
  private ResourceKind<AnyObject> kindOf(ObjectId id, String apiVersion)
      throws InterruptedException {
    waitOut(
        System.nanoTime() + UNTIL_DISCOVERED.toNanos(),
        () ->
            discovery.find(id, apiVersion).isPresent()
                ? Optional.empty()
                : Optional.of(id + ": the cluster does not serve this kind in " + apiVersion));
    ResourceKind<AnyObject> kind = discovery.find(id, apiVersion).orElseThrow();
    checkState(
        kind.namespaced() != id.namespace().isEmpty(),
        "%s: metadata.namespace does not fit the scope of its kind",
        id);
    return kind;
  }

  private boolean isOurs(ApiObject object) {
    return seedName.equals(object.labels().get(OWNER_LABEL));
  }

  private static void waitOut(long deadline, Supplier<Optional<String>> objection)
      throws InterruptedException {
    for (Optional<String> lack = objection.get(); lack.isPresent(); lack = objection.get()) {
      if (System.nanoTime() - deadline > 0) {
        throw new ExtensionException("timed out: " + lack.get());
      }
      TimeUnit.MILLISECONDS.sleep(POLL.toMillis());
    }
  }

  private static void stopIfCancelled() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }
}
