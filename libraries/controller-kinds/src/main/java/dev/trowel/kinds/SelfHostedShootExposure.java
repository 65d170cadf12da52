package dev.trowel.kinds;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.NodeAddress;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The request for a load balancer in front of the API servers of a self-hosted shoot. */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class SelfHostedShootExposure
    extends ExtensionResource<SelfHostedShootExposure.Spec, SelfHostedShootExposure.Status>
    implements Namespaced {
  /** Where the load balancer can be reached. An empty list changes nothing. */
  public static final ResultField<List<Endpoint>> INGRESS =
      ResultField.handled(SelfHostedShootExposure.class, "ingress");

  /** A node of the control plane, with its addresses. */
  public record Node(String nodeName, List<NodeAddress> addresses) {
    /** Fills in what is absent and copies the collections. */
    public Node {
      nodeName = requireNonNullElse(nodeName, "");
      addresses = List.copyOf(addresses);
    }
  }

  /**
   * The spec fields that only this kind has.
   *
   * @param port the port of the API servers
   * @param endpoints the nodes that run them
   * @param credentialsRef the credentials for the cloud
   */
  public record Spec(int port, List<Node> endpoints, @Nullable ObjectReference credentialsRef) {
    /** Copies the collections. */
    public Spec {
      endpoints = List.copyOf(endpoints);
    }
  }

  /** The status fields that only this kind has; see {@link #INGRESS}. */
  public record Status(List<Endpoint> ingress) {
    /** Copies the collections. */
    public Status {
      ingress = List.copyOf(ingress);
    }
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  SelfHostedShootExposure(RawJson json) {
    super(json, Spec.class, Status.class);
  }
}
