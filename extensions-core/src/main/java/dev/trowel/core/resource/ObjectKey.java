package dev.trowel.core.resource;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;

/**
 * Names an object of a known kind.
 *
 * @param namespace empty for a cluster-scoped object
 * @param name the object's name
 */
public record ObjectKey(String namespace, String name) {
  /** Takes an absent namespace as none. */
  public ObjectKey {
    namespace = requireNonNullElse(namespace, "");
    requireNonNull(name, "name");
  }

  /** The key of an object. */
  public static ObjectKey of(HasMetadata object) {
    ObjectMeta metadata = object.getMetadata();
    return new ObjectKey(metadata.getNamespace(), metadata.getName());
  }

  /** The key of a cluster-scoped object. */
  public static ObjectKey clusterScoped(String name) {
    return new ObjectKey("", name);
  }

  /** Reads {@code namespace/name}, or just the name. */
  @Override
  public String toString() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }
}
