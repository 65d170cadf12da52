package dev.trowel.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;
import java.util.Optional;

/**
 * What a control plane migration carries from one seed to the next for an extension object: its
 * spec, its state, the objects that its status refers to, and the Secrets labelled {@code
 * persist=true}. For a Worker it also has the state of the machines. The provider status is not
 * part of it.
 */
public final class Handover<R extends ExtensionResource<?, ?>> extends Copyable<Handover<R>> {
  final R source;
  final List<GenericKubernetesResource> objects;
  List<AnyObject> secrets = List.of();

  /** Whether the object has its shoot's name. */
  final boolean namedAsShoot;

  Optional<JsonNode> machineState = Optional.empty();

  /** Takes what is known before the migration. */
  Handover(R source, List<GenericKubernetesResource> objects, boolean namedAsShoot) {
    this.source = source;
    this.objects = objects;
    this.namedAsShoot = namedAsShoot;
  }

  /** Returns a copy with the Secrets and machines that the migration has left to carry. */
  Handover<R> with(List<AnyObject> secretsLeft, Optional<JsonNode> machinesLeft) {
    return copyWith(
        copy -> {
          copy.secrets = secretsLeft;
          copy.machineState = machinesLeft;
        });
  }

  /** The spec for the new seed. A null keeps a field absent that the kit would fill in. */
  ObjectNode spec() {
    ObjectNode spec = source.json().withObjectProperty("spec");
    spec.putIfAbsent("region", spec.nullNode());
    spec.putIfAbsent("secretRef", spec.nullNode());
    // A pool that gained this name would roll.
    spec.path("pools")
        .forEach(pool -> ((ObjectNode) pool).putIfAbsent("nodeAgentSecretName", spec.nullNode()));
    return spec;
  }

  /** The status that the new seed's object has before its restore. */
  ObjectNode status() {
    ObjectNode status = source.json().withObjectProperty("status").retain("state", "resources");
    machineState.ifPresent(state -> status.set("state", state));
    return status;
  }
}
