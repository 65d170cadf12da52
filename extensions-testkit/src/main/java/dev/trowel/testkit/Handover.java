package dev.trowel.testkit;

import dev.trowel.core.model.ExtensionResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.util.List;

/**
 * What Gardener carries from one seed to the next for an extension object: its spec, its state, and
 * the objects that its status refers to. The provider status is not part of it.
 *
 * @param <R> the extension kind
 */
public final class Handover<R extends ExtensionResource<?, ?>> {
  final R source;
  final List<GenericKubernetesResource> objects;

  Handover(R source, List<GenericKubernetesResource> objects) {
    this.source = source;
    this.objects = objects;
  }
}
