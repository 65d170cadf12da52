package dev.trowel.testkit.internal.machines;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.workload.Workloads;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;

/** A version of an object that machine-controller-manager works with. Do not change its JSON. */
record MachineObject(MachineKind kind, AnyObject object, JsonNode json) {
  static final String TEMPLATE_HASH = "machine-template-hash";

  MachineObject(MachineKind kind, AnyObject object) {
    this(kind, object, object.json());
  }

  String name() {
    return object.name();
  }

  String text(String pointer) {
    return json.at(pointer).asText("");
  }

  boolean isDeleting() {
    return object.isDeleting();
  }

  int replicas() {
    return json.at("/spec/replicas").asInt();
  }

  String phase() {
    return text("/status/currentStatus/phase");
  }

  boolean isRunning() {
    return !isDeleting() && phase().equals("Running");
  }

  boolean isPreserved() {
    return !isDeleting() && !text("/status/currentStatus/preserveExpiryTime").isEmpty();
  }

  /** The reason of a Machine's condition {@code InPlaceUpdate}; empty if it has none. */
  String updateStep() {
    return Workloads.condition(json, "InPlaceUpdate").path("reason").asText("");
  }

  boolean isOwnedBy(MachineObject owner) {
    return text("/metadata/ownerReferences/0/uid").equals(owner.object.uid());
  }

  /** Whether this deployment or set would adopt the object. */
  boolean adopts(MachineObject other) {
    JsonNode selector = json.at("/spec/selector/matchLabels");
    return !isDeleting()
        && other.json.at("/metadata/ownerReferences").isEmpty()
        && !selector.isEmpty()
        && selector
            .propertyStream()
            .allMatch(it -> it.getValue().asText().equals(other.object.labels().get(it.getKey())));
  }

  /** Makes this the only owner of an object. */
  void own(ObjectNode other) {
    other
        .withObjectProperty("metadata")
        .putArray("ownerReferences")
        .addObject()
        .put("apiVersion", object.getApiVersion())
        .put("kind", object.getKind())
        .put("name", name())
        .put("uid", object.uid())
        .put("controller", true);
  }

  /** The parts of a deployment's or set's template whose change replaces the machines. */
  JsonNode revision() {
    ObjectNode revision = Json.object().put("class", text("/spec/template/spec/class/name"));
    for (String part : new String[] {"labels", "annotations"}) {
      ObjectNode values = revision.putObject(part);
      json.at("/spec/template/metadata/" + part).forEachEntry(values::set);
      values.remove(TEMPLATE_HASH);
    }
    return revision;
  }
}
