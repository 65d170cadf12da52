package dev.trowel.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.Context;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The request for a shoot's machines. */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class Worker extends ExtensionResource<Worker.Spec, Worker.Status>
    implements Namespaced {
  /** The groups of machines, which the gardenlet hands to the cluster autoscaler. */
  public static final ResultField<List<MachineDeployment>> MACHINE_DEPLOYMENTS =
      ResultField.of(Worker.class, "machineDeployments");

  /**
   * The time at which the machine deployments were last set. The gardenlet waits for it to advance.
   */
  public static final ResultField<Instant> MACHINE_DEPLOYMENTS_UPDATED =
      ResultField.of(Worker.class, "machineDeploymentsLastUpdateTime");

  /** The progress of the in-place pools. The gardenlet learns from it that an update is over. */
  public static final ResultField<InPlaceUpdates> IN_PLACE_UPDATES =
      ResultField.of(Worker.class, "inPlaceUpdates");

  /**
   * A pool of nodes with the same settings.
   *
   * @param name as in the Shoot
   * @param machineType a machine type of the CloudProfile
   * @param machineImage the operating system
   * @param architecture such as {@code amd64}
   * @param kubernetesVersion the version of its kubelets
   * @param minimum the fewest nodes
   * @param maximum the most nodes
   * @param maxSurge how many more there may be during an update
   * @param maxUnavailable how many may be missing during an update
   * @param zones the zones that the nodes are spread over
   * @param volume the root disk
   * @param dataVolumes further disks
   * @param labels for the nodes
   * @param annotations for the nodes
   * @param taints for the nodes
   * @param userDataSecretRef the user data of a new machine
   * @param providerConfig the provider's own settings
   * @param nodeAgentSecretName the gardenlet changes it when the nodes have to be replaced
   * @param kubeletDataVolumeName the data volume that holds the kubelet's state
   * @param machineControllerManager timeouts and limits for the machines
   * @param kubeletConfig the kubelets' settings, in the form that a Shoot has them
   * @param nodeTemplate what a node offers, for scaling up from zero
   * @param clusterAutoscaler the autoscaler's options for this pool
   * @param priority the autoscaler prefers pools with a higher one
   * @param updateStrategy {@code AutoRollingUpdate}, which is the default, {@code
   *     AutoInPlaceUpdate} or {@code ManualInPlaceUpdate}
   */
  public record Pool(
      String name,
      String machineType,
      Shoot.@Nullable Image machineImage,
      @Nullable String architecture,
      @Nullable String kubernetesVersion,
      int minimum,
      int maximum,
      @Nullable IntOrString maxSurge,
      @Nullable IntOrString maxUnavailable,
      List<String> zones,
      @Nullable Volume volume,
      List<Volume> dataVolumes,
      Map<String, String> labels,
      Map<String, String> annotations,
      List<Taint> taints,
      @Nullable SecretKeySelector userDataSecretRef,
      @Nullable JsonNode providerConfig,
      @Nullable String nodeAgentSecretName,
      @Nullable String kubeletDataVolumeName,
      @Nullable MachineSettings machineControllerManager,
      @Nullable JsonNode kubeletConfig,
      @Nullable NodeTemplate nodeTemplate,
      @Nullable AutoscalerOptions clusterAutoscaler,
      @Nullable Integer priority,
      @Nullable String updateStrategy) {
    /** Fills in what is absent and copies the collections. */
    public Pool {
      name = requireNonNullElse(name, "");
      machineType = requireNonNullElse(machineType, "");
      zones = List.copyOf(zones);
      dataVolumes = List.copyOf(dataVolumes);
      labels = Map.copyOf(labels);
      annotations = Map.copyOf(annotations);
      taints = List.copyOf(taints);
    }

    /** Returns whether its nodes are updated where they are, instead of being replaced. */
    public boolean updatesInPlace() {
      return "AutoInPlaceUpdate".equals(updateStrategy) || updatesManually();
    }

    /** Returns whether a user picks the nodes that are updated in place. */
    public boolean updatesManually() {
      return "ManualInPlaceUpdate".equals(updateStrategy);
    }

    /**
     * Decodes the pool's {@code providerConfig} by the rules of {@link
     * ExtensionResource#providerConfig}; an absent one counts as empty.
     *
     * @throws ExtensionException a configuration problem that names the pool and the field
     */
    public <C> C providerConfig(Class<C> type) {
      String json =
          providerConfig == null || providerConfig.isNull() ? "{}" : Json.text(providerConfig);
      try {
        return ProviderJson.decodeStrictly(RawJson.of(json).named("providerConfig"), type);
      } catch (ExtensionException e) {
        throw new ExtensionException(inPool(name, e), ErrorCode.CONFIGURATION_PROBLEM);
      }
    }
  }

  /**
   * What a pool asks of machine-controller-manager.
   *
   * @param machineDrainTimeout after which a node is deleted although it is not drained
   * @param machineHealthTimeout after which an unhealthy machine has failed
   * @param machineCreationTimeout after which a machine that has not joined has failed
   * @param inPlaceUpdateTimeout after which an update in place has failed
   * @param machinePreserveTimeout how long a failed machine is kept for inspection
   * @param disableHealthTimeout whether an unhealthy machine never counts as failed
   * @param maxEvictRetries how often the eviction of a pod is tried
   * @param nodeConditions the conditions that make a node unhealthy
   * @param autoPreserveFailedMachineMax how many failed machines are kept
   */
  public record MachineSettings(
      @Nullable Duration machineDrainTimeout,
      @Nullable Duration machineHealthTimeout,
      @Nullable Duration machineCreationTimeout,
      @Nullable Duration inPlaceUpdateTimeout,
      @Nullable Duration machinePreserveTimeout,
      @Nullable Boolean disableHealthTimeout,
      @Nullable Integer maxEvictRetries,
      List<String> nodeConditions,
      @Nullable Integer autoPreserveFailedMachineMax) {
    /** Copies the list. */
    public MachineSettings {
      nodeConditions = List.copyOf(nodeConditions);
    }
  }

  /**
   * The resources of a pool's nodes.
   *
   * @param capacity such as {@code cpu} and {@code memory}
   * @param virtualCapacity extended resources, whose change replaces no node
   */
  public record NodeTemplate(
      Map<String, Quantity> capacity, Map<String, Quantity> virtualCapacity) {
    /** Copies the maps. */
    public NodeTemplate {
      capacity = Map.copyOf(capacity);
      virtualCapacity = Map.copyOf(virtualCapacity);
    }
  }

  /**
   * What a pool asks of the cluster autoscaler.
   *
   * @param scaleDownUtilizationThreshold the fraction below which a node may be removed
   * @param scaleDownGpuUtilizationThreshold the same for GPUs
   * @param scaleDownUnneededTime after which an unneeded node may be removed
   * @param scaleDownUnreadyTime the same for a node that is not ready
   * @param maxNodeProvisionTime how long a new node is waited for
   */
  public record AutoscalerOptions(
      @Nullable String scaleDownUtilizationThreshold,
      @Nullable String scaleDownGpuUtilizationThreshold,
      @Nullable Duration scaleDownUnneededTime,
      @Nullable Duration scaleDownUnreadyTime,
      @Nullable Duration maxNodeProvisionTime) {}

  /**
   * The state of the pools that are updated in place.
   *
   * @param workerPoolToHashMap by pool, the hash of the settings that all its nodes have
   */
  public record InPlaceUpdates(Map<String, String> workerPoolToHashMap) {
    /** Copies the map. */
    public InPlaceUpdates {
      workerPoolToHashMap = Map.copyOf(workerPoolToHashMap);
    }
  }

  /**
   * A disk.
   *
   * @param name its name
   * @param type a volume type of the CloudProfile
   * @param size such as {@code 50Gi}
   * @param encrypted whether it is encrypted
   */
  public record Volume(
      @Nullable String name, @Nullable String type, String size, @Nullable Boolean encrypted) {
    /** Fills in what is absent. */
    public Volume {
      size = requireNonNullElse(size, "");
    }
  }

  /**
   * A group of machines that scales as one.
   *
   * @param name its name
   * @param minimum the fewest machines
   * @param maximum the most machines
   * @param priority the priority of its pool
   */
  public record MachineDeployment(
      String name, int minimum, int maximum, @Nullable Integer priority) {
    /** Fills in what is absent. */
    public MachineDeployment {
      name = requireNonNullElse(name, "");
    }
  }

  /**
   * The spec fields that only this kind has.
   *
   * @param pools the worker pools
   * @param region the cloud region
   * @param secretRef the Secret with the credentials; {@link Context#secret()} reads it
   */
  public record Spec(List<Pool> pools, String region, @Nullable ObjectKey secretRef) {
    /** Fills in what is absent and copies the collections. */
    public Spec {
      pools = List.copyOf(pools);
      region = requireNonNullElse(region, "");
    }

    /** Decodes the pools one by one, so that an error can name its pool. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Spec read(UndecodedSpec spec) {
      return new Spec(
          spec.pools().stream().map(Worker::pool).toList(), spec.region(), spec.secretRef());
    }
  }

  /**
   * The status fields that only this kind has.
   *
   * @param machineDeployments see {@link #MACHINE_DEPLOYMENTS}
   * @param machineDeploymentsLastUpdateTime see {@link #MACHINE_DEPLOYMENTS_UPDATED}
   * @param inPlaceUpdates see {@link #IN_PLACE_UPDATES}
   */
  public record Status(
      List<MachineDeployment> machineDeployments,
      @Nullable Instant machineDeploymentsLastUpdateTime,
      @Nullable InPlaceUpdates inPlaceUpdates) {
    /** Copies the collections. */
    public Status {
      machineDeployments = List.copyOf(machineDeployments);
    }
  }

  record UndecodedSpec(List<RawJson> pools, String region, @Nullable ObjectKey secretRef) {}

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Worker(RawJson json) {
    super(json, Spec.class, Status.class);
  }

  /**
   * Decodes {@code spec.infrastructureProviderStatus}, the provider status of the shoot's
   * Infrastructure. Fields that the class lacks are ignored.
   */
  public <P> Optional<P> infrastructureProviderStatus(Class<P> type) {
    return decode(json -> ProviderJson.decode(json, type), "spec", "infrastructureProviderStatus");
  }

  /** Returns the key for the nodes, decoded. */
  public Optional<String> sshPublicKeyText() {
    return field(byte[].class, "spec", "sshPublicKey").map(bytes -> new String(bytes, UTF_8));
  }

  private static Pool pool(RawJson json) {
    String name = json.at("name").map(part -> part.as(String.class)).orElse("");
    try {
      return json.as(Pool.class);
    } catch (ExtensionException e) {
      throw new ExtensionException(inPool(name, e));
    }
  }

  private static String inPool(String name, ExtensionException problem) {
    return "worker pool \"%s\": %s".formatted(name, problem.getMessage());
  }
}
