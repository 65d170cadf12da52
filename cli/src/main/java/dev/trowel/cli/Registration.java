package dev.trowel.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import java.util.List;

/**
 * The objects by which Gardener installs an extension. Pure.
 *
 * @param resources each with a kind and a type
 * @param helm where the chart is
 * @param values laid over the chart's own
 */
record Registration(
    String name, JsonNode resources, ObjectNode helm, ObjectNode values, String policy) {
  Registration {
    checkArgument(
        resources.isArray() && !resources.isEmpty(),
        "serves: must list at least one kind and type");
    for (int i = 0; i < resources.size(); i++) {
      for (String field : List.of("kind", "type")) {
        checkArgument(
            !resources.get(i).path(field).asText().isBlank(),
            "serves[%s].%s: Required value",
            i,
            field);
      }
    }
  }

  /** For the garden's virtual cluster. */
  List<ObjectNode> deploymentAndRegistration() {
    ObjectNode deployment = object("core.gardener.cloud/v1", "ControllerDeployment");
    putValues(deployment.withObjectProperty("helm").setAll(helm), "values");
    ObjectNode registration = object("core.gardener.cloud/v1beta1", "ControllerRegistration");
    registration
        .withObject("/spec/deployment")
        .put("policy", policy)
        .putArray("deploymentRefs")
        .addObject()
        .put("name", name);
    registration.withObjectProperty("spec").set("resources", resources);
    return List.of(deployment, registration);
  }

  /** For the garden's runtime cluster, where gardener-operator derives the other two from it. */
  ObjectNode operatorExtension() {
    ObjectNode extension = object("operator.gardener.cloud/v1alpha1", "Extension");
    ObjectNode deployment = extension.withObject("/spec/deployment/extension");
    // The operator renders the chart for its own cluster from runtimeClusterValues alone.
    putValues(deployment, "values");
    putValues(deployment, "runtimeClusterValues");
    deployment.put("policy", policy).set("helm", helm);
    extension.withObjectProperty("spec").set("resources", resources);
    return extension;
  }

  private void putValues(ObjectNode parent, String field) {
    if (!values.isEmpty()) {
      parent.set(field, values);
    }
  }

  private ObjectNode object(String apiVersion, String kind) {
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    object.putObject("metadata").put("name", name);
    return object;
  }
}
