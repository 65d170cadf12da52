package dev.trowel.components.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads and completes the JSON of objects that have pods, or use Secrets as pods do. */
public final class WorkloadJson {
  /** How the keys of the annotations begin that keep an object from the garbage collector. */
  public static final String REFERENCE = "reference.resources.gardener.cloud/";

  /** A shoot's namespace denies all traffic. These let a pod find and call its API server. */
  private static final List<String> NETWORK_LABELS =
      List.of(
          "networking.gardener.cloud/to-dns",
          "networking.resources.gardener.cloud/to-kube-apiserver-tcp-443");

  /** For each kind, the fields below {@code spec} that lead from one template to the next. */
  private static final Map<String, List<String>> TEMPLATES =
      Map.of(
          "v1 Pod", List.of(),
          "apps/v1 Deployment", List.of("template"),
          "apps/v1 StatefulSet", List.of("template"),
          "apps/v1 DaemonSet", List.of("template"),
          "batch/v1 Job", List.of("template"),
          "batch/v1 CronJob", List.of("jobTemplate", "template"),
          "monitoring.coreos.com/v1 Prometheus", List.of(),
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
              "remoteWrite.*.basicAuth.username.name",
              "remoteWrite.*.basicAuth.password.name",
              "secrets.*",
              "secretRefs.*.name"),
          "configmap",
          List.of(
              "containers.*.env.*.valueFrom.configMapKeyRef.name",
              "containers.*.envFrom.*.configMapRef.name",
              "initContainers.*.env.*.valueFrom.configMapKeyRef.name",
              "initContainers.*.envFrom.*.configMapRef.name",
              "volumes.*.configMap.name",
              "volumes.*.projected.sources.*.configMap.name",
              "configMaps.*"));

  private WorkloadJson() {}

  /** The object and its nested templates, from the outside in. Empty for any other kind. */
  public static List<ObjectNode> levels(ObjectNode object) {
    List<String> templates = TEMPLATES.get(typeOf(object));
    if (templates == null) {
      return List.of();
    }
    List<ObjectNode> levels = new ArrayList<>(List.of(object));
    for (String template : templates) {
      if (innermost(levels).path("spec").get(template) instanceof ObjectNode next) {
        levels.add(next);
      }
    }
    return levels;
  }

  /** The key of the annotation that refers to a {@code secret} or {@code configmap}. */
  public static String referenceKey(String kind, String name) {
    return REFERENCE
        + kind
        + "-"
        + Hashing.sha256().hashString(name, UTF_8).toString().substring(0, 8);
  }

  /** Adds references to those of its Secrets and ConfigMaps whose names are chosen. */
  public static void addReferences(ObjectNode object, Predicate<String> chosen) {
    List<ObjectNode> levels = levels(object);
    if (levels.isEmpty()) {
      return;
    }
    Map<String, String> references = new TreeMap<>();
    for (String kind : USES.keySet()) {
      used(innermost(levels), kind)
          .filter(chosen)
          .forEach(name -> references.put(referenceKey(kind, name), name));
    }
    for (ObjectNode level : levels) {
      references.forEach((key, name) -> level.withObject("/metadata/annotations").put(key, name));
    }
  }

  /** Lets pods that use a shoot's kubeconfig reach the shoot. The author's own values stay. */
  public static void addNetworkLabels(ObjectNode object) {
    List<ObjectNode> levels = levels(object);
    if (levels.isEmpty() || object.path("kind").asText().equals("ManagedResource")) {
      return;
    }
    ObjectNode pod = innermost(levels);
    if (used(pod, "secret").anyMatch(WorkloadJson::givesAccessToShoot)) {
      boolean prometheus = object.path("kind").asText().equals("Prometheus");
      ObjectNode labels =
          pod.withObject(prometheus ? "/spec/podMetadata/labels" : "/metadata/labels");
      NETWORK_LABELS.forEach(key -> labels.putIfAbsent(key, labels.textNode("allowed")));
    }
  }

  private static ObjectNode innermost(List<ObjectNode> levels) {
    return levels.get(levels.size() - 1);
  }

  private static boolean givesAccessToShoot(String secret) {
    return secret.startsWith("shoot-access-") || secret.startsWith("generic-token-kubeconfig");
  }

  private static String typeOf(JsonNode object) {
    return object.path("apiVersion").asText() + " " + object.path("kind").asText();
  }

  private static Stream<String> used(JsonNode pod, String kind) {
    return USES.getOrDefault(kind, List.of()).stream()
        .flatMap(path -> namesAt(pod.path("spec"), path));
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
}
