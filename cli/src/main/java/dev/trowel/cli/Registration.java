package dev.trowel.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The objects by which Gardener installs an extension. Pure.
 *
 * @param resources each with a kind and a type
 * @param helm where the chart is
 * @param values laid over the chart's own
 * @param annotations of the ControllerRegistration, or of the operator's Extension
 * @param injectGardenKubeconfig whether the pods in seeds get access to the garden
 * @param admission the operator's {@code spec.deployment.admission}; empty for none
 */
record Registration(
    String name,
    JsonNode resources,
    ObjectNode helm,
    ObjectNode values,
    String policy,
    Map<String, String> annotations,
    boolean injectGardenKubeconfig,
    ObjectNode admission) {
  private static final Pattern ANNOTATION_KEY =
      Pattern.compile(
          "([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?");

  Registration {
    for (String key : annotations.keySet()) {
      checkArgument(
          ANNOTATION_KEY.matcher(key).matches(),
          "--annotation: \"%s\" is not a key such as example.com/name",
          key);
    }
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
    putGardenAccess(deployment);
    ObjectNode registration = annotated("core.gardener.cloud/v1beta1", "ControllerRegistration");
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
    ObjectNode extension = annotated("operator.gardener.cloud/v1alpha1", "Extension");
    ObjectNode deployment = extension.withObject("/spec/deployment/extension");
    // The operator renders the chart for its own cluster from runtimeClusterValues alone.
    putValues(deployment, "values");
    putValues(deployment, "runtimeClusterValues");
    deployment.put("policy", policy).set("helm", helm);
    putGardenAccess(deployment);
    if (!admission.isEmpty()) {
      extension.withObject("/spec/deployment").set("admission", admission);
    }
    extension.withObjectProperty("spec").set("resources", resources);
    return extension;
  }

  private void putValues(ObjectNode parent, String field) {
    if (!values.isEmpty()) {
      parent.set(field, values);
    }
  }

  private void putGardenAccess(ObjectNode parent) {
    if (injectGardenKubeconfig) {
      parent.put("injectGardenKubeconfig", true);
    }
  }

  private ObjectNode annotated(String apiVersion, String kind) {
    ObjectNode object = object(apiVersion, kind);
    annotations.forEach((key, value) -> object.withObject("/metadata/annotations").put(key, value));
    return object;
  }

  private ObjectNode object(String apiVersion, String kind) {
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    object.putObject("metadata").put("name", name);
    return object;
  }
}
