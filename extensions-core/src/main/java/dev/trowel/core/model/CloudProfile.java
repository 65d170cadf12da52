package dev.trowel.core.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.trowel.core.internal.json.ProviderJson;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a cloud offers to shoots. It can be large, so each call decodes its part anew and keeps
 * nothing.
 */
@Group(Shoot.GROUP)
@Version(Shoot.VERSION)
public final class CloudProfile extends ApiObject {
  /**
   * A size of machine.
   *
   * @param name as worker pools refer to it
   * @param architecture such as {@code amd64}
   * @param capabilities the values that it supports of each of the profile's capabilities
   */
  public record MachineType(
      String name, @Nullable String architecture, Map<String, List<String>> capabilities) {
    /** Fills in what is absent, and copies the map. */
    public MachineType {
      name = requireNonNullElse(name, "");
      capabilities = Map.copyOf(capabilities);
    }
  }

  /**
   * A property in which a machine and its image must agree.
   *
   * @param name such as {@code architecture}
   * @param values all values, the preferred one first
   */
  public record Capability(String name, List<String> values) {
    /** Fills in what is absent, and copies the list. */
    public Capability {
      name = requireNonNullElse(name, "");
      values = List.copyOf(values);
    }
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  CloudProfile(RawJson json) {
    super(json);
  }

  /** Decodes {@code spec.providerConfig}, ignoring fields that the class lacks. */
  public <C> Optional<C> providerConfig(Class<C> type) {
    return decode(json -> ProviderJson.decode(json, type), "spec", "providerConfig");
  }

  /** The machine types. */
  public List<MachineType> machineTypes() {
    return list(MachineType.class, "spec", "machineTypes");
  }

  /** The capabilities that machine types and images are matched by. */
  public List<Capability> machineCapabilities() {
    return list(Capability.class, "spec", "machineCapabilities");
  }
}
