package dev.trowel.core.internal.secret;

import dev.trowel.core.SecretData;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Map;
import java.util.Optional;

/** Reads Secrets by name. */
public final class Secrets {
  /** The kind. */
  public static final ResourceKind<AnyObject> KIND = ResourceKind.untyped(Secret.class);

  private record Content(Map<String, byte[]> data) {}

  private Secrets() {}

  /** The Secret's values; empty if it does not exist. */
  public static Optional<SecretData> read(Api api, ObjectKey key) {
    return api.get(KIND, key).map(Secrets::dataOf);
  }

  /** The values of a Secret that has been read. */
  public static SecretData dataOf(ApiObject secret) {
    return SecretData.of(secret.key(), secret.field(Content.class).orElseThrow().data());
  }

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
