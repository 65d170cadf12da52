package dev.trowel.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The request for a host through which the shoot's nodes can be reached by SSH. */
@Group(ExtensionResource.GROUP)
@Version(ExtensionResource.VERSION)
public final class Bastion extends ExtensionResource<Bastion.Spec, Bastion.Status>
    implements Namespaced {
  /** Where the host can be reached. */
  public static final ResultField<Endpoint> INGRESS = ResultField.of(Bastion.class, "ingress");

  /** A range of addresses from which connections may come. */
  public record Ingress(@Nullable IpBlock ipBlock) {}

  /**
   * A range of addresses.
   *
   * @param cidr the range
   * @param except ranges within it that are left out
   */
  public record IpBlock(String cidr, List<String> except) {
    /** Fills in what is absent and copies the collections. */
    public IpBlock {
      cidr = requireNonNullElse(cidr, "");
      except = List.copyOf(except);
    }
  }

  /** The spec fields that only this kind has: who may connect. */
  public record Spec(List<Ingress> ingress) {
    /** Copies the collections. */
    public Spec {
      ingress = List.copyOf(ingress);
    }
  }

  /** The status fields that only this kind has; see {@link #INGRESS}. */
  public record Status(@Nullable Endpoint ingress) {}

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  Bastion(RawJson json) {
    super(json, Spec.class, Status.class);
  }

  /** Returns the script for the host's first start, decoded. */
  public Optional<String> userData() {
    return field(byte[].class, "spec", "userData").map(bytes -> new String(bytes, UTF_8));
  }
}
