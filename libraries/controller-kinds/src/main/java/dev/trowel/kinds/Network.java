package dev.trowel.kinds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;

/** The request for a shoot's pod network. */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class Network extends ExtensionResource<Network.Spec, Network.Status>
    implements Namespaced {
  /** The IP families that are in use. */
  public static final ResultField<List<String>> IP_FAMILIES =
      ResultField.of(Network.class, "ipFamilies");

  /**
   * The spec fields that only this kind has.
   *
   * @param podCIDR the range of the pods
   * @param serviceCIDR the range of the services
   * @param ipFamilies {@code IPv4}, {@code IPv6} or both
   */
  public record Spec(String podCIDR, String serviceCIDR, List<String> ipFamilies) {
    /** Fills in what is absent and copies the collections. */
    public Spec {
      podCIDR = requireNonNullElse(podCIDR, "");
      serviceCIDR = requireNonNullElse(serviceCIDR, "");
      ipFamilies = List.copyOf(ipFamilies);
    }
  }

  /** The status fields that only this kind has; see {@link #IP_FAMILIES}. */
  public record Status(List<String> ipFamilies) {
    /** Copies the collections. */
    public Status {
      ipFamilies = List.copyOf(ipFamilies);
    }
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Network(RawJson json) {
    super(json, Spec.class, Status.class);
  }
}
