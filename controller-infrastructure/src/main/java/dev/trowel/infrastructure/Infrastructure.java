package dev.trowel.infrastructure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.Context;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.NetworkRanges;
import dev.trowel.core.model.ResultField;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Asks a provider to create the networks and other cloud resources that one shoot needs before it
 * can have nodes. The object is named after the shoot.
 */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class Infrastructure
    extends ExtensionResource<Infrastructure.Spec, Infrastructure.Status> implements Namespaced {
  /** The CIDR of the nodes, where the provider chooses it. */
  public static final ResultField<String> NODES_CIDR =
      ResultField.of(Infrastructure.class, "nodesCIDR");

  /** The CIDRs that the shoot's outgoing traffic comes from. */
  public static final ResultField<List<String>> EGRESS_CIDRS =
      ResultField.of(Infrastructure.class, "egressCIDRs");

  /** The shoot's networks as they turned out. */
  public static final ResultField<NetworkRanges> NETWORKING =
      ResultField.of(Infrastructure.class, "networking");

  /**
   * The spec fields that only this kind has.
   *
   * @param region the cloud region
   * @param secretRef the Secret with the credentials; {@link Context#secret()} reads it
   * @param sshPublicKey the key for the nodes, as base64; see {@link #sshPublicKeyText()}
   */
  public record Spec(String region, @Nullable ObjectKey secretRef, @Nullable String sshPublicKey) {
    /** Fills in what is absent. */
    public Spec {
      region = requireNonNullElse(region, "");
    }

    /** The key for the nodes, decoded, as in {@code ssh-ed25519 AAAA…}. */
    public Optional<String> sshPublicKeyText() {
      return Optional.ofNullable(sshPublicKey)
          .map(key -> new String(Base64.getDecoder().decode(key), UTF_8));
    }
  }

  /**
   * The status fields that only this kind has. The gardenlet copies them into the Shoot.
   *
   * @param nodesCIDR see {@link #NODES_CIDR}
   * @param egressCIDRs see {@link #EGRESS_CIDRS}
   * @param networking see {@link #NETWORKING}
   */
  public record Status(
      @Nullable String nodesCIDR, List<String> egressCIDRs, @Nullable NetworkRanges networking) {
    /** Copies the list. */
    public Status {
      egressCIDRs = List.copyOf(egressCIDRs);
    }
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Infrastructure(RawJson json) {
    super(json, Spec.class, Status.class);
  }
}
