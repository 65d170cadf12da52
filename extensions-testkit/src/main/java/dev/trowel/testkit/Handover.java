package dev.trowel.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;
import java.util.Optional;

/**
 * What Gardener carries from one seed to the next for an extension object: its spec, its state, the
 * objects that its status refers to, and the Secrets labelled {@code persist=true}. For a Worker it
 * also has the state of the machines. The provider status is not part of it.
 *
 * @param <R> the extension kind
 */
public final class Handover<R extends ExtensionResource<?, ?>> {
  final R source;
  final List<GenericKubernetesResource> objects;
  final List<AnyObject> secrets;

  /** Whether the object has its shoot's name. */
  final boolean namedAsShoot;

  final Optional<JsonNode> machineState;

  Handover(
      R source,
      List<GenericKubernetesResource> objects,
      List<AnyObject> secrets,
      boolean namedAsShoot,
      Optional<JsonNode> machineState) {
    this.machineState = machineState;
    this.secrets = secrets;
    this.namedAsShoot = namedAsShoot;
    this.source = source;
    this.objects = objects;
  }
}
