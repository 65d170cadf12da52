package dev.trowel.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.Context;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.SecretKeySelector;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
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

  /** When those were last set. The gardenlet waits for it to move. */
  public static final ResultField<Instant> MACHINE_DEPLOYMENTS_UPDATED =
      ResultField.of(Worker.class, "machineDeploymentsLastUpdateTime");

  /**
   * A pool of like nodes. Its further fields are reached with {@link #field}.
   *
   * @param name as in the Shoot
   * @param machineType a machine type of the CloudProfile
   * @param machineImage the operating system
   * @param architecture such as {@code amd64}
   * @param kubernetesVersion that of its kubelets
   * @param minimum the fewest nodes
   * @param maximum the most nodes
   * @param maxSurge how many more there may be during an update
   * @param maxUnavailable how many may be missing then
   * @param zones the zones that the nodes are spread over
   * @param volume the root disk
   * @param dataVolumes further disks
   * @param labels for the nodes
   * @param annotations for the nodes
   * @param taints for the nodes
   * @param userDataSecretRef the user data of a new machine
   * @param providerConfig the provider's own settings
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
      @Nullable JsonNode providerConfig) {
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
   */
  public record MachineDeployment(String name, int minimum, int maximum) {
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
  }

  /**
   * The status fields that only this kind has.
   *
   * @param machineDeployments see {@link #MACHINE_DEPLOYMENTS}
   * @param machineDeploymentsLastUpdateTime see {@link #MACHINE_DEPLOYMENTS_UPDATED}
   */
  public record Status(
      List<MachineDeployment> machineDeployments,
      @Nullable Instant machineDeploymentsLastUpdateTime) {
    /** Copies the collections. */
    public Status {
      machineDeployments = List.copyOf(machineDeployments);
    }
  }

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

  /** The key for the nodes, decoded. */
  public Optional<String> sshPublicKeyText() {
    return field(byte[].class, "spec", "sshPublicKey").map(bytes -> new String(bytes, UTF_8));
  }
}
