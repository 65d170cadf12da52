package dev.trowel.testkit.internal.resources;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Decides what the resource manager writes for one object.
 *
 * @param owner the ManagedResource
 * @param wanted the object as the owner's Secrets have it
 */
record Overlay(AnyObject owner, AnyObject wanted) {
  /** What the server fills in, or refuses to change. */
  private static final Map<String, List<String>> KEPT =
      Map.of(
          "Job", List.of("/spec/selector", "/spec/template/metadata/labels"),
          "StatefulSet", List.of("/spec/volumeClaimTemplates"),
          "ServiceAccount", List.of("/secrets", "/imagePullSecrets"));

  ObjectRef ref() {
    return ObjectRef.of(wanted);
  }

  /**
   * Its entry in the owner's status, by which a later reconcile tells its own labels from others'.
   */
  ObjectNode entry() {
    ObjectNode entry = ref().entry().set("labels", marked().at("/metadata/labels"));
    return wanted.annotations().isEmpty()
        ? entry
        : entry.set("annotations", Json.tree(wanted.annotations()));
  }

  /** The object to create. */
  ObjectNode marked() {
    ObjectNode labels =
        owner
            .field(ObjectNode.class, "spec", "injectLabels")
            .orElseGet(Json::object)
            .put(Marks.PREFIX + "managed-by", "gardener");
    ObjectNode object = wanted.json().without("status");
    Stream.concat(
            Stream.of(object, object.at("/spec/template")),
            object.at("/spec/volumeClaimTemplates").valueStream())
        .filter(JsonNode::isObject)
        .forEach(part -> part.withObject("/metadata/labels").setAll(labels));
    object.withObject("/metadata/annotations").put(Marks.ORIGIN, owner.key().toString());
    return object;
  }

  /** The object that replaces a present one. */
  ObjectNode over(AnyObject present, boolean autoscaled) {
    ObjectNode before = present.json();
    ObjectNode after = marked();
    ObjectNode metadata = before.withObjectProperty("metadata");
    metadata.set("labels", merged("labels", "forceOverwriteLabels", before, after));
    metadata.set("annotations", merged("annotations", "forceOverwriteAnnotations", before, after));
    metadata.set("ownerReferences", after.path("metadata").get("ownerReferences"));
    List<String> kept = new ArrayList<>(List.of("/metadata", "/status"));
    kept.addAll(KEPT.getOrDefault(wanted.getKind(), List.of()));
    if (autoscaled
        || Marks.has(wanted, "preserve-replicas")
        || after.at("/spec/replicas").isMissingNode()) {
      kept.add("/spec/replicas");
    }
    for (String path : kept) {
      int slash = path.lastIndexOf('/');
      if (!before.at(path).isMissingNode()) {
        (slash == 0 ? after : after.withObject(path.substring(0, slash)))
            .set(path.substring(slash + 1), before.at(path));
      }
    }
    return after;
  }

  private ObjectNode merged(String field, String force, ObjectNode before, ObjectNode after) {
    JsonNode own =
        owner
            .json()
            .at("/status/resources")
            .valueStream()
            .filter(entry -> ObjectRef.ofEntry(entry).identity().equals(ref().identity()))
            .findFirst()
            .orElseGet(Json::object)
            .path(field);
    ObjectNode result = Json.object();
    if (!owner.field(Boolean.class, "spec", force).orElse(false)) {
      before
          .path("metadata")
          .path(field)
          .propertyStream()
          .filter(it -> !own.has(it.getKey()) && !it.getKey().startsWith(Marks.REFERENCE))
          .forEach(it -> result.set(it.getKey(), it.getValue()));
    }
    return result.setAll(after.withObject("/metadata/" + field));
  }
}
