package dev.trowel.actuators.worker;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.json.Json;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Describes the machines of one pool in one zone, in the terms of the provider's cloud. Immutable;
 * each {@code with} method returns a copy.
 *
 * <p>Running machines are replaced only when the pool's hash changes. Gardener changes it with the
 * Kubernetes version, machine type, image and root volume. Any other change of the provider spec
 * reaches new machines only, unless {@link #withHash} covers it.
 */
@CheckReturnValue
public final class MachineSpec extends Copyable<MachineSpec> {
  final JsonNode providerSpec;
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

  /**
   * Describes machines with this {@code providerSpec} in their MachineClass. Keep credentials out
   * of it: the class refers to the Worker's Secret.
   *
   * @param providerSpec a record, map or tree that is written as a JSON object
   */
  public MachineSpec(Object providerSpec) {
    JsonNode tree = Json.tree(providerSpec);
    checkArgument(tree.isObject(), "the provider spec must be written as a JSON object");
    this.providerSpec = tree;
  }

  /** Sets labels for the nodes, such as the zone's. They override the pool's labels. */
  public MachineSpec withNodeLabels(Map<String, String> labels) {
    return copyWith(copy -> copy.nodeLabels = Map.copyOf(labels));
  }

  /** Sets labels for the MachineClass. */
  public MachineSpec withClassLabels(Map<String, String> labels) {
    return copyWith(copy -> copy.classLabels = Map.copyOf(labels));
  }

  /**
   * Sets the capacity that the autoscaler may expect of a new node. It overrides the pool's {@code
   * nodeTemplate}.
   */
  public MachineSpec withCapacity(Map<String, Quantity> capacity) {
    return copyWith(copy -> copy.capacity = Map.copyOf(capacity));
  }

  /**
   * Sets the resources that nodes advertise without having them. They override the pool's {@code
   * nodeTemplate}.
   */
  public MachineSpec withVirtualCapacity(Map<String, Quantity> capacity) {
    return copyWith(copy -> copy.virtualCapacity = Map.copyOf(capacity));
  }

  /** Sets the values whose change replaces the machines of a rolling pool. Their order matters. */
  public MachineSpec withHash(List<String> values) {
    return copyWith(copy -> copy.hash = List.copyOf(values));
  }

  /** Sets the values whose change updates the machines of an in-place pool. Their order matters. */
  public MachineSpec withInPlaceHash(List<String> values) {
    return copyWith(copy -> copy.inPlaceHash = List.copyOf(values));
  }

  /**
   * Takes the place of {@link #withHash} for a rolling pool without {@code nodeAgentSecretName}, as
   * gardenlets before v1.146 can send. Such a pool's hash covers the pool's whole {@code
   * providerConfig} anyway. By default the values of {@link #withHash} are used.
   */
  public MachineSpec withV1Hash(List<String> values) {
    return copyWith(copy -> copy.v1Hash = List.copyOf(values));
  }

  /**
   * Names the MachineDeployment, in place of {@code <technical ID>-<pool>-z<zone's number>}. A
   * change of name replaces the machines.
   */
  public MachineSpec withDeploymentName(String name) {
    return copyWith(copy -> copy.deploymentName = requireNonNull(name, "name"));
  }

  /**
   * Names the MachineClass and its Secret, in place of {@code <deployment>-<hash>}. A change of
   * name replaces the machines.
   *
   * @param fromHash is given the pool's hash
   */
  public MachineSpec withClassName(UnaryOperator<String> fromHash) {
    return copyWith(copy -> copy.className = requireNonNull(fromHash, "fromHash"));
  }

  /**
   * Gives this zone the pool's whole {@code maxSurge} and {@code maxUnavailable}, in place of its
   * share.
   */
  public MachineSpec withWholeUpdateLimits() {
    return copyWith(copy -> copy.wholeUpdateLimits = true);
  }
}
