package dev.trowel.core.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.google.common.base.Suppliers;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Maps;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.PackedJson;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The gardenlet's snapshot of a shoot, its seed and its CloudProfile. It is named after the shoot's
 * namespace in the seed.
 *
 * <p>Any of the three parts may be absent, and no method that derives a fact fails because of an
 * absent part. A part is decoded when it is first needed, and raises an {@link ExtensionException}
 * that names the field if it is malformed.
 */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class Cluster extends ApiObject {
  /** All Clusters of a seed. One can be above 1 MiB, so they are listed in small pages. */
  public static final Source<Cluster> ALL = Source.all(Cluster.class).paged(10);

  /** The Clusters of a seed embed the same Seed. */
  private static final Interner<RawJson> SHARED_PARTS = Interners.newWeakInterner();

  private static final String PROFILE = "cloudProfile";

  /** All parts but the profile. */
  private final Map<String, RawJson> spec;

  private final Optional<PackedJson> profile;
  private final Supplier<Optional<Shoot>> shoot =
      Suppliers.memoize(() -> part("shoot", json -> new Shoot(json).decoded()));

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Cluster(RawJson json) {
    this(json.members());
  }

  private Cluster(Map<String, RawJson> members) {
    super(RawJson.object(Maps.filterKeys(members, name -> !name.equals("spec"))));
    Map<String, RawJson> parts = members.getOrDefault("spec", RawJson.of("{}")).members();
    profile = Optional.ofNullable(parts.remove(PROFILE)).map(PackedJson::new);
    spec = Map.copyOf(Maps.transformValues(parts, part -> SHARED_PARTS.intern(part.detached())));
  }

  /** The Shoot as it was when its current operation started. */
  public Optional<Shoot> shoot() {
    return shoot.get();
  }

  /** The Shoot, or an {@link ExtensionException} if the Cluster has none. */
  public Shoot requireShoot() {
    return shoot().orElseThrow(() -> new ExtensionException(this + ": spec.shoot: Required value"));
  }

  /** The profile. A NamespacedCloudProfile arrives merged with its parent. */
  public Optional<CloudProfile> cloudProfile() {
    return part(PROFILE, CloudProfile::new);
  }

  /** The Seed; absent for a self-hosted shoot. */
  public Optional<Seed> seed() {
    return part("seed", Seed::new);
  }

  /** Whether the gardenlet has given up on the shoot. The state {@code Error} does not count. */
  public boolean isFailed() {
    return shoot()
        .flatMap(Shoot::lastOperation)
        .filter(last -> last.state().equals(OperationState.FAILED))
        .isPresent();
  }

  /** Whether the shoot is to be deleted even if the deletion orphans cloud resources. */
  public boolean isForceDeletionConfirmed() {
    return shoot()
        .filter(it -> Annotations.isTrue(it, Annotations.CONFIRM_FORCE_DELETION))
        .isPresent();
  }

  /** Whether the shoot is being created, or has no last operation yet. */
  public boolean isCreationInProcess() {
    return shoot()
        .flatMap(Shoot::lastOperation)
        .map(last -> last.type().equals(OperationType.CREATE))
        .orElse(true);
  }

  /** Whether the Shoot's spec asks for hibernation. */
  public boolean isHibernationEnabled() {
    return shoot().filter(Shoot::hibernationEnabled).isPresent();
  }

  /** Whether the Shoot's spec asks for hibernation, and its status confirms the hibernation. */
  public boolean isHibernated() {
    return isHibernationEnabled() && !isHibernatingOrWakingUp();
  }

  /** Whether the shoot is on its way into or out of hibernation. */
  public boolean isHibernatingOrWakingUp() {
    return shoot().filter(it -> it.hibernationEnabled() != it.reportedHibernated()).isPresent();
  }

  /** The pod CIDR of the spec, followed by the other ones in the status. */
  public List<String> podNetworks() {
    return networks(Shoot.Networking::pods, NetworkRanges::pods);
  }

  /** The service CIDR of the spec, followed by the other ones in the status. */
  public List<String> serviceNetworks() {
    return networks(Shoot.Networking::services, NetworkRanges::services);
  }

  /** The number of replicas for a workload: none if hibernation is enabled. */
  public int replicas(int whenAwake) {
    return isHibernationEnabled() ? 0 : whenAwake;
  }

  /**
   * The number of replicas for a part of the control plane. It is zero only if {@code scaledDown}
   * is set and hibernation is enabled. A shoot that is being deleted needs its control plane even
   * in hibernation.
   */
  public int controlPlaneReplicas(boolean scaledDown, int whenAwake) {
    return scaledDown && shoot().filter(Shoot::isDeleting).isEmpty()
        ? replicas(whenAwake)
        : whenAwake;
  }

  /** The name of the Secret with the kubeconfig that control plane pods mount. */
  public String genericTokenKubeconfigSecretName() {
    return annotations()
        .getOrDefault(
            "generic-token-kubeconfig.secret.gardener.cloud/name", "generic-token-kubeconfig");
  }

  @Override
  protected RawJson raw() {
    Map<String, RawJson> members = super.raw().members();
    Map<String, RawJson> parts = new HashMap<>(spec);
    profile.ifPresent(packed -> parts.put(PROFILE, packed.unpack()));
    members.put("spec", RawJson.object(parts));
    return RawJson.object(members);
  }

  private List<String> networks(
      Function<Shoot.Networking, @Nullable String> wanted,
      Function<NetworkRanges, List<String>> reported) {
    return Stream.concat(
            shoot().flatMap(Shoot::networking).map(wanted).stream(),
            shoot().flatMap(Shoot::reportedNetworks).map(reported).stream().flatMap(List::stream))
        .distinct()
        .toList();
  }

  private <T> Optional<T> part(String name, Function<RawJson, T> decoder) {
    try {
      return (name.equals(PROFILE)
              ? profile.map(PackedJson::unpack)
              : Optional.ofNullable(spec.get(name)))
          .filter(json -> !json.members().isEmpty())
          .map(decoder);
    } catch (ExtensionException e) {
      throw new ExtensionException(this + ": " + e.getMessage());
    }
  }
}
