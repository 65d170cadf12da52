package dev.trowel.testkit.internal.resources;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.testkit.internal.StandInKinds;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A cluster that the resource manager writes to. It remembers what it has applied there. */
public final class Target {
  private final ApiClient api;
  private final Predicate<String> servesNamespace;
  private final Map<String, ObjectRef> applied = new TreeMap<>();

  public Target(ApiClient api) {
    this(api, any -> true);
  }

  public Target(ApiClient api, Predicate<String> servesNamespace) {
    this.api = api;
    this.servesNamespace = servesNamespace;
  }

  /** Fails for an object outside the namespaces that the resource manager's cache holds. */
  void requireServed(ObjectKey key) {
    checkState(
        key.namespace().isEmpty() || servesNamespace.test(key.namespace()),
        "unable to get: %s because of unknown namespace for the cache",
        key);
  }

  public ApiClient api() {
    return api;
  }

  /** The object with the namespace that it gets here. */
  AnyObject placed(AnyObject object) {
    ObjectNode json = object.json();
    if (!kindOf(ObjectRef.of(object)).map(ResourceKind::namespaced).orElse(true)) {
      json.withObjectProperty("metadata").remove("namespace");
    } else if (object.namespace().isEmpty()) {
      json.withObjectProperty("metadata").put("namespace", "default");
    }
    return AnyObject.of(json);
  }

  public void apply(Overlay overlay) {
    ObjectRef ref = overlay.ref();
    ResourceKind<AnyObject> kind =
        kindOf(ref)
            .orElseThrow(
                () -> new IllegalStateException("the kind is not served in " + ref.apiVersion()));
    requireServed(ref.key());
    Optional<AnyObject> present = api.get(kind, ref.key());
    if (present.isEmpty()) {
      api.create(kind, ref.key().namespace(), overlay.marked());
    } else if (!Marks.has(overlay.wanted(), "ignore")) {
      replace(kind, present.get(), overlay);
    }
    applied.put(ref.identity(), ref);
  }

  /**
   * Deletes an object that is no longer wanted, and returns whether nothing is left to wait for.
   */
  boolean retire(ObjectRef ref) {
    Optional<AnyObject> present = find(ref);
    if (present.filter(it -> Marks.has(it, "keep-object") || Marks.isCollectable(it)).isPresent()) {
      return true;
    }
    present.ifPresent(this::delete);
    return find(ref).isEmpty();
  }

  /** Takes the mark of origin off an object that another ManagedResource is to adopt. */
  void release(ObjectRef ref, ObjectKey owner) {
    find(ref).ifPresent(it -> api.writer(it).removeAnnotation(Marks.ORIGIN, owner.toString()));
  }

  /** What was applied here and still exists. */
  public List<AnyObject> objects() {
    return applied.values().stream().flatMap(ref -> find(ref).stream()).toList();
  }

  /** Removes everything that was applied here, whatever finalizers it has. */
  public void clear() {
    for (AnyObject object : objects()) {
      // Such a namespace may be another's, and could not be emptied here.
      if (!object.getKind().equals("Namespace")) {
        purge(object);
      }
    }
  }

  public void purge(AnyObject object) {
    try {
      api.writer(object).editJson(json -> json.withObjectProperty("metadata").remove("finalizers"));
      api.delete(object);
    } catch (ObjectGoneException gone) {
      // It went with another one, as a custom object does with its CRD.
    }
  }

  private void replace(ResourceKind<AnyObject> kind, AnyObject present, Overlay overlay) {
    String body = Json.text(overlay.over(present, isAutoscaled(present)));
    try {
      api.send("PUT", kind.path(present.key()), "application/json", body);
    } catch (KubernetesClientException e) {
      boolean immutable = present.field(Boolean.class, "immutable").orElse(false);
      if (e.getCode() != 422
          || !(immutable || Marks.has(overlay.wanted(), "delete-on-invalid-update"))) {
        throw e;
      }
      delete(present);
      api.create(kind, present.namespace(), overlay.marked());
    }
  }

  private boolean isAutoscaled(AnyObject object) {
    return object.field(Integer.class, "spec", "replicas").isPresent()
        && StandInKinds.list(api, StandInKinds.AUTOSCALERS, object.namespace()).stream()
            .map(autoscaler -> autoscaler.json().at("/spec/scaleTargetRef"))
            .anyMatch(
                target ->
                    target.path("kind").asText().equals(object.getKind())
                        && target.path("name").asText().equals(object.name()));
  }

  /** It also removes the finalizers that kube-controller-manager would, since there is none. */
  private void delete(AnyObject object) {
    for (String finalizer : object.finalizers()) {
      if (finalizer.matches("kubernetes\\.io/.*-protection")) {
        api.writer(object).removeFinalizer(finalizer);
      }
    }
    if (api.delete(object) && object.getKind().equals("Namespace")) {
      for (AnyObject terminating : find(ObjectRef.of(object)).stream().toList()) {
        api.send(
            "PUT",
            Kinds.NAMESPACES.path(object.key()) + "/finalize",
            "application/json",
            Json.text(terminating.json().without("spec")));
      }
    }
  }

  private Optional<AnyObject> find(ObjectRef ref) {
    return kindOf(ref).flatMap(kind -> api.get(kind, ref.key()));
  }

  private Optional<ResourceKind<AnyObject>> kindOf(ObjectRef ref) {
    return api.discover(ref.apiVersion(), ref.kind());
  }
}
