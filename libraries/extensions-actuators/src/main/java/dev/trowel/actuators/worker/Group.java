package dev.trowel.actuators.worker;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.actuators.internal.pool.ZoneShare;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.Worker;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The wanted machines of one pool in one zone, and the objects that stand for them. Pure.
 *
 * @param name the name of the MachineDeployment
 * @param className the name of the MachineClass and its Secret
 */
record Group(
    String name,
    String className,
    Worker.Pool pool,
    String zone,
    ZoneShare share,
    MachineSpec spec) {
  /** The autoscaler owns the count, so it is only kept within the bounds. */
  int replicas(int present, boolean hibernating) {
    return hibernating ? 0 : Math.max(share.minimum(), Math.min(share.maximum(), present));
  }

  /** Whether writing this over a deployment would remove or replace any of its machines. */
  boolean removesMachinesOf(AnyObject deployment, boolean hibernating) {
    int present = Mcm.replicas(deployment);
    return replicas(present, hibernating) < present || !className.equals(Mcm.classOf(deployment));
  }

  /**
   * Makes a MachineDeployment as wanted.
   *
   * @param restored the count that a new one had before a control plane migration, which is not
   *     held to the bounds
   */
  void editDeployment(
      ObjectNode deployment, String worker, Optional<Integer> restored, boolean hibernating) {
    boolean isNew = !deployment.has("spec");
    ObjectNode metadata = deployment.withObjectProperty("metadata");
    metadata.withObjectProperty("labels").put(Mcm.POOL_LABEL, pool.name());
    set(
        metadata,
        "annotations",
        MergePatch.apply(metadata.path("annotations"), autoscalerAnnotations()));

    ObjectNode wanted = deployment.withObjectProperty("spec");
    int present = wanted.path("replicas").asInt();
    int replicas =
        restored.filter(count -> isNew && !hibernating).orElse(replicas(present, hibernating));
    if (isNew || replicas != present) {
      wanted.put("replicas", replicas);
    }
    wanted.put("minReadySeconds", 500).put("revisionHistoryLimit", 0);
    if (wanted.path("autoPreserveFailedMachineMax").asInt()
        != share.autoPreserveFailedMachineMax()) {
      wanted.put("autoPreserveFailedMachineMax", share.autoPreserveFailedMachineMax());
    }
    set(wanted, "selector", Map.of("matchLabels", Map.of("name", name)));
    set(wanted, "strategy", strategy());

    ObjectNode template = wanted.withObjectProperty("template");
    set(
        template.withObjectProperty("metadata"),
        "labels",
        pool.updatesInPlace()
            ? Map.of("name", name, "worker.gardener.cloud/name", worker)
            : Map.of("name", name));
    editMachine(template.withObjectProperty("spec"));
  }

  /** Makes a MachineClass as wanted. It refers to the credentials, since a copy would go stale. */
  void editClass(ObjectNode machineClass, String provider, Worker worker) {
    ObjectNode metadata = machineClass.withObjectProperty("metadata");
    set(metadata, "labels", MergePatch.apply(metadata.path("labels"), Json.tree(spec.classLabels)));
    metadata.withObjectProperty("annotations").put(Zones.ANNOTATION, zone);
    machineClass.put("provider", provider);
    machineClass.set("providerSpec", MergePatch.apply(Json.object(), spec.providerSpec));
    set(machineClass, "secretRef", new ObjectKey(worker.namespace(), className));
    set(machineClass, "credentialsSecretRef", Planner.credentialsOf(worker));
    set(machineClass, "nodeTemplate", capacity(worker.spec().region()));
  }

  static void editSecret(ObjectNode secret, byte[] userData) {
    secret
        .withObjectProperty("metadata")
        .withObjectProperty("labels")
        .put(Mcm.PURPOSE_LABEL, Mcm.PURPOSE);
    secret.withObjectProperty("data").put("userData", Base64.getEncoder().encodeToString(userData));
  }

  private void editMachine(ObjectNode machine) {
    set(machine, "class", Map.of("kind", "MachineClass", "name", className));
    set(
        machine,
        "nodeTemplate",
        Map.of(
            "metadata",
                Map.of(
                    "labels",
                    merged(pool.labels(), spec.nodeLabels),
                    "annotations",
                    pool.annotations()),
            "spec", Map.of("taints", pool.taints())));
    JsonNode settings = Json.tree(requireNonNullElse(pool.machineControllerManager(), Map.of()));
    set(machine, "drainTimeout", settings.get("machineDrainTimeout"));
    set(machine, "healthTimeout", settings.get("machineHealthTimeout"));
    set(machine, "creationTimeout", settings.get("machineCreationTimeout"));
    for (String field :
        List.of(
            "inPlaceUpdateTimeout",
            "machinePreserveTimeout",
            "disableHealthTimeout",
            "maxEvictRetries")) {
      set(machine, field, settings.get(field));
    }
    String conditions =
        settings.path("nodeConditions").valueStream().map(JsonNode::asText).collect(joining(","));
    set(machine, "nodeConditions", conditions.isEmpty() ? null : conditions);
  }

  private JsonNode strategy() {
    ObjectNode limits = Json.object();
    limits.set("maxSurge", Json.tree(share.maxSurge()));
    limits.set("maxUnavailable", Json.tree(share.maxUnavailable()));
    return pool.updatesInPlace()
        ? Json.object()
            .put("type", "InPlaceUpdate")
            .set(
                "inPlaceUpdate",
                limits.put("orchestrationType", pool.updatesManually() ? "Manual" : "Auto"))
        : Json.object().put("type", "RollingUpdate").set("rollingUpdate", limits);
  }

  /** As a merge patch, which removes the options that are not set. */
  private JsonNode autoscalerAnnotations() {
    JsonNode options = Json.tree(requireNonNullElse(pool.clusterAutoscaler(), Map.of()));
    ObjectNode patch = Json.object();
    Map.of(
            "scale-down-utilization-threshold", "scaleDownUtilizationThreshold",
            "scale-down-gpu-utilization-threshold", "scaleDownGpuUtilizationThreshold",
            "scale-down-unneeded-time", "scaleDownUnneededTime",
            "scale-down-unready-time", "scaleDownUnreadyTime",
            "max-node-provision-time", "maxNodeProvisionTime")
        .forEach(
            (annotation, option) -> {
              String value = options.path(option).asText();
              patch.put("autoscaler.gardener.cloud/" + annotation, value.isEmpty() ? null : value);
            });
    return patch;
  }

  private Map<String, Object> capacity(String region) {
    Worker.NodeTemplate own =
        requireNonNullElse(pool.nodeTemplate(), new Worker.NodeTemplate(Map.of(), Map.of()));
    Map<String, Quantity> capacity = merged(own.capacity(), spec.capacity);
    // The schema refuses a template without capacity.
    return capacity.isEmpty()
        ? Map.of()
        : Map.of(
            "capacity",
            capacity,
            "virtualCapacity",
            merged(own.virtualCapacity(), spec.virtualCapacity),
            "instanceType",
            pool.machineType(),
            "region",
            region,
            "zone",
            zone,
            "architecture",
            Images.architectureOf(pool));
  }

  private static <V> Map<String, V> merged(Map<String, V> base, Map<String, V> winning) {
    Map<String, V> all = new TreeMap<>(base);
    all.putAll(winning);
    return all;
  }

  /**
   * Go writes empty objects and nulls where we write nothing, and that must not count as a change.
   */
  private static void set(ObjectNode parent, String field, @Nullable Object value) {
    Optional<JsonNode> wanted = Optional.ofNullable(value).map(Json::tree).flatMap(Group::essence);
    if (!wanted.equals(essence(parent.path(field)))) {
      wanted.ifPresentOrElse(node -> parent.set(field, node), () -> parent.remove(field));
    }
  }

  /** A value without nulls, empty objects and empty lists. */
  static Optional<JsonNode> essence(JsonNode value) {
    if (value.isObject()) {
      ObjectNode kept = Json.object();
      value.forEachEntry(
          (field, member) -> essence(member).ifPresent(node -> kept.set(field, node)));
      return kept.isEmpty() ? Optional.empty() : Optional.of(kept);
    }
    return value.isNull() || value.isMissingNode() || (value.isArray() && value.isEmpty())
        ? Optional.empty()
        : Optional.of(value);
  }
}
