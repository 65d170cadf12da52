package dev.trowel.testkit.internal.resources;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;

/** Names an object in a cluster, as an entry of a ManagedResource's status does. */
record ObjectRef(String apiVersion, String kind, ObjectKey key) {
  static ObjectRef of(ApiObject object) {
    return new ObjectRef(object.getApiVersion(), object.getKind(), object.key());
  }

  static ObjectRef ofEntry(JsonNode entry) {
    return new ObjectRef(
        entry.path("apiVersion").asText(),
        entry.path("kind").asText(),
        new ObjectKey(entry.path("namespace").asText(), entry.path("name").asText()));
  }

  ObjectNode entry() {
    ObjectNode entry =
        Json.object().put("apiVersion", apiVersion).put("kind", kind).put("name", key.name());
    return key.namespace().isEmpty() ? entry : entry.put("namespace", key.namespace());
  }

  /** Equal for one object in two versions of its API group. */
  String identity() {
    return apiVersion.substring(0, apiVersion.indexOf('/') + 1) + this;
  }

  @Override
  public String toString() {
    return kind + " " + key;
  }
}
