package dev.trowel.core.internal.shared.secret;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;

/** References to Secrets. */
public final class Secrets {

  private Secrets() {}

  /** The key in an object's {@code spec.secretRef}. Its namespace defaults to the object's. */
  public static ObjectKey referencedBy(ApiObject owner) {
    String name =
        owner
            .field(String.class, "spec", "secretRef", "name")
            .filter(given -> !given.isEmpty())
            .orElseThrow(
                () -> new ExtensionException(owner + ": spec.secretRef.name: Required value"));
    String namespace =
        owner
            .field(String.class, "spec", "secretRef", "namespace")
            .filter(given -> !given.isEmpty())
            .orElse(owner.namespace());
    if (namespace.isEmpty()) {
      throw new ExtensionException(owner + ": spec.secretRef.namespace: Required value");
    }
    return new ObjectKey(namespace, name);
  }
}
