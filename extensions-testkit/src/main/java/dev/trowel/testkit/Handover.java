package dev.trowel.testkit;

import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.resource.AnyObject;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;

/**
 * What Gardener carries from one seed to the next for an extension object: its spec, its state, the
 * objects that its status refers to, and the Secrets labelled {@code persist=true}. The provider
 * status is not part of it.
 *
 * @param <R> the extension kind
 */
public final class Handover<R extends ExtensionResource<?, ?>> {
  final R source;
  final List<GenericKubernetesResource> objects;
  final List<AnyObject> secrets;

  /** Whether the object has its shoot's name. */
  final boolean namedAsShoot;

  Handover(
      R source,
      List<GenericKubernetesResource> objects,
      List<AnyObject> secrets,
      boolean namedAsShoot) {
    this.secrets = secrets;
    this.namedAsShoot = namedAsShoot;
    this.source = source;
    this.objects = objects;
  }
}
