package dev.trowel.actuators.worker;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is particular to a cloud about the machines of one pool in one zone. Immutable.
 *
 * <p>Running machines are replaced only when the pool's hash changes. Gardener changes it with the
 * Kubernetes version, machine type, image and root volume. Any other change of the provider spec
 * reaches new machines only, unless {@link #withHash} covers it.
 */
public final class MachineSpec {
  /** Is changed only before the spec that holds it is made. */
  static final class Parts {
    JsonNode providerSpec = Json.object();
    Map<String, String> nodeLabels = Map.of();
    Map<String, String> classLabels = Map.of();
    Map<String, Quantity> capacity = Map.of();
    Map<String, Quantity> virtualCapacity = Map.of();
    List<String> hash = List.of();
    List<String> inPlaceHash = List.of();
    @Nullable List<String> v1Hash;
    @Nullable String deploymentName;
    @Nullable UnaryOperator<String> className;
    boolean wholeUpdateLimits;
  }

  private final List<Consumer<Parts>> settings;

  /**
   * Machines with this {@code providerSpec} in their MachineClass. Keep credentials out of it: the
   * class refers to the Worker's Secret.
   *
   * @param providerSpec a record, map or tree that is written as a JSON object
   */
  public MachineSpec(Object providerSpec) {
    JsonNode tree = Json.tree(providerSpec);
    checkArgument(tree.isObject(), "the provider spec must be written as a JSON object");
    settings = List.of(parts -> parts.providerSpec = tree);
  }

  private MachineSpec(MachineSpec base, Consumer<Parts> setting) {
    settings = Stream.concat(base.settings.stream(), Stream.of(setting)).toList();
  }

  /** Labels for the nodes, such as the zone's. They win over the pool's. */
  public MachineSpec withNodeLabels(Map<String, String> labels) {
    Map<String, String> copy = Map.copyOf(labels);
    return new MachineSpec(this, parts -> parts.nodeLabels = copy);
  }

  /** Labels for the MachineClass. */
  public MachineSpec withClassLabels(Map<String, String> labels) {
    Map<String, String> copy = Map.copyOf(labels);
    return new MachineSpec(this, parts -> parts.classLabels = copy);
  }

  /** What the autoscaler may expect of a new node. It wins over the pool's {@code nodeTemplate}. */
  public MachineSpec withCapacity(Map<String, Quantity> capacity) {
    Map<String, Quantity> copy = Map.copyOf(capacity);
    return new MachineSpec(this, parts -> parts.capacity = copy);
  }

  /**
   * Resources that nodes advertise without having them. They win over the pool's {@code
   * nodeTemplate}.
   */
  public MachineSpec withVirtualCapacity(Map<String, Quantity> capacity) {
    Map<String, Quantity> copy = Map.copyOf(capacity);
    return new MachineSpec(this, parts -> parts.virtualCapacity = copy);
  }

  /** Values whose change replaces the machines of a rolling pool. Their order counts. */
  public MachineSpec withHash(List<String> values) {
    List<String> copy = List.copyOf(values);
    return new MachineSpec(this, parts -> parts.hash = copy);
  }

  /** Values whose change updates the machines of an in-place pool. Their order counts. */
  public MachineSpec withInPlaceHash(List<String> values) {
    List<String> copy = List.copyOf(values);
    return new MachineSpec(this, parts -> parts.inPlaceHash = copy);
  }

  /**
   * Takes the place of {@link #withHash} for a rolling pool without {@code nodeAgentSecretName}, as
   * gardenlets before v1.146 can send. That hash holds the pool's whole {@code providerConfig}
   * anyway. By default the values of {@link #withHash} are used.
   */
  public MachineSpec withV1Hash(List<String> values) {
    List<String> copy = List.copyOf(values);
    return new MachineSpec(this, parts -> parts.v1Hash = copy);
  }

  /**
   * Names the MachineDeployment, in place of {@code <technical ID>-<pool>-z<zone's number>}. A
   * change of name replaces the machines.
   */
  public MachineSpec withDeploymentName(String name) {
    requireNonNull(name, "name");
    return new MachineSpec(this, parts -> parts.deploymentName = name);
  }

  /**
   * Names the MachineClass and its Secret, in place of {@code <deployment>-<hash>}. A change of
   * name replaces the machines.
   *
   * @param fromHash is given the pool's hash
   */
  public MachineSpec withClassName(UnaryOperator<String> fromHash) {
    requireNonNull(fromHash, "fromHash");
    return new MachineSpec(this, parts -> parts.className = fromHash);
  }

  /**
   * Gives this zone the pool's whole {@code maxSurge} and {@code maxUnavailable}, in place of its
   * share.
   */
  public MachineSpec withWholeUpdateLimits() {
    return new MachineSpec(this, parts -> parts.wholeUpdateLimits = true);
  }

  Parts parts() {
    Parts parts = new Parts();
    settings.forEach(setting -> setting.accept(parts));
    return parts;
  }
}
