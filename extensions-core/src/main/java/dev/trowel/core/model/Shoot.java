package dev.trowel.core.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A user's cluster. No defaults are applied, and any field may be absent. */
@Group(Shoot.GROUP)
@Version(Shoot.VERSION)
public final class Shoot extends ApiObject implements Namespaced {
  /** The API group of the kinds in a garden cluster. */
  public static final String GROUP = "core.gardener.cloud";

  /** The API version of the kinds in a garden cluster. */
  public static final String VERSION = "v1beta1";

  /**
   * The networks that the owner asked for.
   *
   * @param type the network extension
   * @param nodes the CIDR of the nodes
   * @param pods the CIDR of the pods
   * @param services the CIDR of the services
   * @param ipFamilies {@code IPv4}, {@code IPv6} or both
   */
  public record Networking(
      @Nullable String type,
      @Nullable String nodes,
      @Nullable String pods,
      @Nullable String services,
      List<String> ipFamilies) {
    /** Copies the list. */
    public Networking {
      ipFamilies = List.copyOf(ipFamilies);
    }
  }

  /**
   * A worker pool: a group of nodes with the same configuration.
   *
   * @param name unique within the shoot
   * @param machine what the nodes run on
   * @param minimum the fewest nodes
   * @param maximum the most nodes
   * @param zones the zones that the nodes are spread over
   */
  public record WorkerPool(
      String name, @Nullable Machine machine, int minimum, int maximum, List<String> zones) {
    /** Fills in what is absent, and copies the list. */
    public WorkerPool {
      name = requireNonNullElse(name, "");
      zones = List.copyOf(zones);
    }
  }

  /**
   * The machines of a pool.
   *
   * @param type a machine type of the CloudProfile
   * @param image a machine image of the CloudProfile
   * @param architecture such as {@code amd64}
   */
  public record Machine(
      @Nullable String type, @Nullable Image image, @Nullable String architecture) {}

  /**
   * An operating system image.
   *
   * @param name as in the CloudProfile
   * @param version as in the CloudProfile
   */
  public record Image(@Nullable String name, @Nullable String version) {}

  private record Parts(@Nullable Spec spec, @Nullable Status status) {}

  private record Spec(
      @Nullable String region,
      @Nullable Kubernetes kubernetes,
      @Nullable Networking networking,
      @Nullable Hibernation hibernation,
      @Nullable Provider provider) {}

  private record Kubernetes(@Nullable String version) {}

  private record ListedExtension(@Nullable String type, boolean disabled) {}

  private record Lists(List<ListedExtension> extensions, List<NamedResource> resources) {}

  private record Hibernation(boolean enabled) {}

  private record Provider(@Nullable String type, List<WorkerPool> workers) {}

  private record Status(
      @Nullable String technicalID,
      boolean hibernated,
      @Nullable LastOperation lastOperation,
      @Nullable NetworkRanges networking) {}

  private volatile @Nullable Parts parts;

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Shoot(RawJson json) {
    super(json);
  }

  /** The cloud region. */
  public Optional<String> region() {
    return spec().map(Spec::region);
  }

  /** The Kubernetes version of the control plane. */
  public Optional<String> kubernetesVersion() {
    return spec().map(Spec::kubernetes).map(Kubernetes::version);
  }

  /** The provider type. */
  public Optional<String> providerType() {
    return spec().map(Spec::provider).map(Provider::type);
  }

  /** The worker pools; none for a workerless shoot. */
  public List<WorkerPool> workers() {
    return spec().map(Spec::provider).map(Provider::workers).map(List::copyOf).orElse(List.of());
  }

  /** The networks in the spec. */
  public Optional<Networking> networking() {
    return spec().map(Spec::networking);
  }

  /** What the cluster is for, such as {@code evaluation}, {@code testing} or {@code production}. */
  public Optional<String> purpose() {
    return field(String.class, "spec", "purpose");
  }

  /** Whether kube-proxy runs. As in Gardener, a shoot with workers has it unless it says no. */
  public boolean kubeProxyEnabled() {
    return field(Boolean.class, "spec", "kubernetes", "kubeProxy", "enabled")
        .orElseGet(() -> !workers().isEmpty());
  }

  /** The mode of kube-proxy, such as {@code IPTables} or {@code IPVS}. */
  public Optional<String> kubeProxyMode() {
    return field(String.class, "spec", "kubernetes", "kubeProxy", "mode");
  }

  /** Whether the shoot serves VerticalPodAutoscalers. */
  public boolean verticalPodAutoscalerEnabled() {
    return field(Boolean.class, "spec", "kubernetes", "verticalPodAutoscaler", "enabled")
        .orElse(false);
  }

  /** Whether the cluster autoscaler runs, which it does if a pool may grow. */
  public boolean clusterAutoscalerEnabled() {
    return workers().stream().anyMatch(pool -> pool.maximum() > pool.minimum());
  }

  /**
   * The types in {@code spec.extensions} that are not disabled. An extension that the operator has
   * enabled for all shoots need not be listed there.
   */
  public List<String> enabledExtensions() {
    return lists().map(Lists::extensions).orElse(List.of()).stream()
        .filter(extension -> !extension.disabled())
        .map(extension -> requireNonNullElse(extension.type(), ""))
        .toList();
  }

  /**
   * The {@code providerConfig} of an entry in {@code spec.extensions}, read as strictly as an
   * extension object's. Empty if there is no such entry, or it is disabled or has none.
   *
   * @throws ExtensionException a configuration problem that names the field, if it does not fit
   */
  public <T> Optional<T> extensionConfig(String extensionType, Class<T> type) {
    List<ListedExtension> listed = lists().map(Lists::extensions).orElse(List.of());
    int index = listed.indexOf(new ListedExtension(extensionType, false));
    if (index < 0) {
      return Optional.empty();
    }
    try {
      return decode(
          config -> ProviderJson.decodeStrictly(config, type),
          "spec",
          "extensions",
          Integer.toString(index),
          "providerConfig");
    } catch (ExtensionException e) {
      throw new ExtensionException(e, ErrorCode.CONFIGURATION_PROBLEM);
    }
  }

  /**
   * The objects in the garden that the owner has named for extensions. An extension reads their
   * copies with {@code context.referencedSecret} and {@code context.referencedConfigMap}.
   */
  public List<NamedResource> resources() {
    return lists().map(Lists::resources).map(List::copyOf).orElse(List.of());
  }

  /** Whether the shoot runs its own control plane, on a worker pool that is marked for it. */
  public boolean isSelfHosted() {
    return list(JsonNode.class, "spec", "provider", "workers").stream()
        .anyMatch(pool -> pool.hasNonNull("controlPlane"));
  }

  /** The shoot's namespace in the seed. */
  public Optional<String> technicalId() {
    return status().map(Status::technicalID);
  }

  /** The gardenlet's operation on the whole shoot. */
  public Optional<LastOperation> lastOperation() {
    return status().map(Status::lastOperation);
  }

  boolean hibernationEnabled() {
    return spec().map(Spec::hibernation).map(Hibernation::enabled).orElse(false);
  }

  boolean reportedHibernated() {
    return status().map(Status::hibernated).orElse(false);
  }

  Optional<NetworkRanges> reportedNetworks() {
    return status().map(Status::networking);
  }

  /** Decodes the modelled fields now, so that a malformed one shows at once. */
  Shoot decoded() {
    parts();
    return this;
  }

  private Optional<Spec> spec() {
    return Optional.ofNullable(parts().spec());
  }

  /**
   * These are decoded apart from the rest, so that a bad entry fails only the callers that read it.
   */
  private Optional<Lists> lists() {
    return field(Lists.class, "spec");
  }

  private Optional<Status> status() {
    return Optional.ofNullable(parts().status());
  }

  private Parts parts() {
    Parts known = parts;
    if (known == null) {
      known = field(Parts.class).orElseThrow();
      parts = known;
    }
    return known;
  }

  /**
   * An object in the shoot's namespace that a control plane migration copies to the new seed,
   * together with the state.
   *
   * @param name what the provider calls it
   * @param resourceRef the object
   */
  public record NamedResource(String name, Reference resourceRef) {
    /**
     * An object in the namespace of the extension object.
     *
     * @param apiVersion such as {@code v1}
     * @param kind such as {@code Secret}
     * @param name its name
     */
    public record Reference(String apiVersion, String kind, String name) {}
  }
}
