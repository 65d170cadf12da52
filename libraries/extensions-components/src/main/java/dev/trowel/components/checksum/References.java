package dev.trowel.components.checksum;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The annotations that keep {@linkplain Unique unique} Secrets and ConfigMaps from Gardener's
 * garbage collector. They go on whatever uses those: a Pod, Deployment, StatefulSet, DaemonSet,
 * Job, CronJob or ManagedResource.
 */
public final class References {
  private static final String PREFIX = "reference.resources.gardener.cloud/";

  /** For each kind, the fields below {@code spec} that lead from one template to the next. */
  private static final Map<String, List<String>> TEMPLATES =
      Map.of(
          "v1 Pod", List.of(),
          "apps/v1 Deployment", List.of("template"),
          "apps/v1 StatefulSet", List.of("template"),
          "apps/v1 DaemonSet", List.of("template"),
          "batch/v1 Job", List.of("template"),
          "batch/v1 CronJob", List.of("jobTemplate", "template"),
          "resources.gardener.cloud/v1alpha1 ManagedResource", List.of());

  /** For each kind, where the innermost {@code spec} names one. A star is each list element. */
  private static final Map<String, List<String>> USES =
      Map.of(
          "secret",
          List.of(
              "containers.*.env.*.valueFrom.secretKeyRef.name",
              "containers.*.envFrom.*.secretRef.name",
              "initContainers.*.env.*.valueFrom.secretKeyRef.name",
              "initContainers.*.envFrom.*.secretRef.name",
              "volumes.*.secret.secretName",
              "volumes.*.projected.sources.*.secret.name",
              "imagePullSecrets.*.name",
              "secretRefs.*.name"),
          "configmap",
          List.of(
              "containers.*.env.*.valueFrom.configMapKeyRef.name",
              "containers.*.envFrom.*.configMapRef.name",
              "initContainers.*.env.*.valueFrom.configMapKeyRef.name",
              "initContainers.*.envFrom.*.configMapRef.name",
              "volumes.*.configMap.name",
              "volumes.*.projected.sources.*.configMap.name"));

  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

  private References() {}

  /**
   * A copy of a workload that lists the Secrets and ConfigMaps of its pod, on itself and on each
   * template, in place of those that it listed before.
   *
   * @throws IllegalArgumentException if its kind cannot refer to any
   */
  @SuppressWarnings("unchecked") // The copy has the class of the original.
  public static <T extends HasMetadata> T annotated(T workload) {
    ObjectNode json = Json.read(SERIALIZATION.asJson(workload), ObjectNode.class);
    json.put("apiVersion", workload.getApiVersion()).put("kind", workload.getKind());
    checkArgument(
        TEMPLATES.containsKey(typeOf(json)),
        "%s %s has no pod, so it cannot keep a Secret or ConfigMap",
        workload.getKind(),
        json.at("/metadata/name").asText());
    annotate(json);
    return (T) SERIALIZATION.convertValue(json, workload.getClass());
  }

  /** Does the same to the JSON of an object, in place. Other kinds stay as they are. */
  public static void annotate(ObjectNode object) {
    List<String> templates = TEMPLATES.get(typeOf(object));
    if (templates == null) {
      return;
    }
    List<JsonNode> levels = new ArrayList<>(List.of(object));
    JsonNode spec = object.path("spec");
    for (String template : templates) {
      levels.add(spec.path(template));
      spec = spec.path(template).path("spec");
    }
    Map<String, String> references = referencesIn(spec);
    for (JsonNode level : levels) {
      if (level instanceof ObjectNode holder) {
        replace(holder, references);
      }
    }
  }

  private static String typeOf(JsonNode object) {
    return object.path("apiVersion").asText() + " " + object.path("kind").asText();
  }

  private static Map<String, String> referencesIn(JsonNode spec) {
    Map<String, String> references = new TreeMap<>();
    USES.forEach(
        (kind, paths) ->
            paths.stream()
                .flatMap(path -> namesAt(spec, path))
                .forEach(
                    name ->
                        references.put(
                            PREFIX + kind + "-" + Checksums.sha256(name).substring(0, 8), name)));
    return references;
  }

  private static Stream<String> namesAt(JsonNode spec, String path) {
    Stream<JsonNode> nodes = Stream.of(spec);
    for (String step : path.split("\\.", -1)) {
      nodes =
          step.equals("*")
              ? nodes.flatMap(JsonNode::valueStream)
              : nodes.map(node -> node.path(step));
    }
    return nodes.filter(JsonNode::isTextual).map(JsonNode::asText);
  }

  private static void replace(ObjectNode holder, Map<String, String> references) {
    if (holder.at("/metadata/annotations") instanceof ObjectNode annotations) {
      annotations.properties().removeIf(annotation -> annotation.getKey().startsWith(PREFIX));
    }
    references.forEach(
        (key, name) ->
            holder.withObjectProperty("metadata").withObjectProperty("annotations").put(key, name));
  }
}
