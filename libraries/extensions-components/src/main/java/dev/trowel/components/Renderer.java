package dev.trowel.components;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;

/**
 * Says which objects should exist for an extension object. It may read, but must write nothing, and
 * must give equal objects for equal input. It can be called several times in one reconcile.
 *
 * @param <R> the extension kind
 */
@FunctionalInterface
public interface Renderer<R> {
  /**
   * Returns the objects. An object without a namespace goes to the extension object's namespace in
   * the seed, and to {@code kube-system} in the shoot. Workloads get the annotations that keep
   * their unique Secrets and ConfigMaps. What an earlier reconcile has returned and this one does
   * not is deleted.
   */
  List<? extends HasMetadata> render(R resource, Rendering rendering) throws Exception;
}
