package dev.trowel.kinds;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.decision.Verb;
import dev.trowel.core.internal.decision.Verdict;
import dev.trowel.core.internal.lifecycle.ExtensionKind;
import dev.trowel.core.internal.lifecycle.Hooks;
import dev.trowel.core.internal.lifecycle.Operation;
import dev.trowel.core.internal.patch.MetadataPatch;
import dev.trowel.core.internal.runtime.FurtherWatch;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.internal.shared.secret.ProtectedSecret;
import dev.trowel.core.internal.shared.secret.Secrets;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.OperationType;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.util.List;
import java.util.Optional;

/**
 * Keeps the kind's finalizer on a Secret for as long as any object of the kind needs it.
 *
 * @param withoutSecret what becomes of a deletion once the Secret is gone
 */
record BackupHooks<R extends ExtensionResource<?, ?>>(Class<R> type, Verdict withoutSecret)
    implements Hooks<R> {
  static final FurtherWatch<Namespace> ENTRIES_OF_NAMESPACES =
      new FurtherWatch<>(
          Source.all(Namespace.class).labelled("gardener.cloud/role=shoot"),
          BackupHooks::entriesOf);

  /** The Secret may be gone by now, so a deletion that has succeeded must not be repeated. */
  @Override
  public Verdict guard(R resource, Verb verb) {
    return verb == Verb.DELETE && hasSucceeded(resource, OperationType.DELETE)
        ? Verdict.RELEASE
        : Verdict.PROCEED;
  }

  /** A Go provider protects the Secret without noting which, and the reference may change. */
  @Override
  public ObjectNode adoption(R resource) {
    MetadataPatch patch = new MetadataPatch(resource);
    if (resource.finalizers().contains(finalizer())
        && ProtectedSecret.notedOn(resource).isEmpty()) {
      patch.setAnnotation(ProtectedSecret.ANNOTATION, Secrets.referencedBy(resource).toString());
    }
    return patch.build();
  }

  @Override
  public Verdict prepare(Operation<R> operation) {
    ObjectKey key = Secrets.referencedBy(operation.resource());
    Optional<AnyObject> secret = operation.api().get(Kinds.SECRETS, key);
    if (!operation.verb().builds()) {
      return secret.isEmpty() ? withoutSecret : Verdict.PROCEED;
    }
    AnyObject present =
        secret.orElseThrow(
            () ->
                new ExtensionException(
                    operation.resource() + ": spec.secretRef: Secret " + key + " does not exist"));
    releaseFormer(operation.api(), operation.resource(), key);
    ProtectedSecret.note(operation.writer(), key);
    protect(operation.api(), present, true);
    return Verdict.PROCEED;
  }

  @Override
  public void release(ApiClient api, R resource) {
    ObjectKey key = Secrets.referencedBy(resource);
    releaseFormer(api, resource, key);
    releaseSecret(api, resource, key);
  }

  /** Releases the Secret that the object protected before its reference changed, if it did. */
  private void releaseFormer(ApiClient api, R resource, ObjectKey referenced) {
    ProtectedSecret.notedOn(resource)
        .filter(former -> !former.equals(referenced))
        .ifPresent(former -> releaseSecret(api, resource, former));
  }

  /**
   * Removes the finalizer unless another object needs the Secret. It checks twice, because another
   * object may start to use the Secret meanwhile. The second check finds such an object, since each
   * object gets its own finalizer before it protects a Secret, and reports its success or names
   * another Secret before it releases one.
   */
  private void releaseSecret(ApiClient api, R resource, ObjectKey key) {
    for (int look = 0; look < 2; look++) {
      Optional<AnyObject> secret = api.get(Kinds.SECRETS, key);
      if (secret.isEmpty()) {
        return;
      }
      boolean needed =
          api.list(Source.all(type))
              .anyMatch(other -> !other.uid().equals(resource.uid()) && needs(other, key));
      try {
        if (!needed || !secret.get().isDeleting()) {
          protect(api, secret.get(), needed);
        }
      } catch (ObjectGoneException secretGone) {
        return;
      }
    }
  }

  private boolean needs(R object, ObjectKey secret) {
    return object.finalizers().contains(finalizer())
        && object
            .field(ObjectNode.class, "spec", "secretRef")
            .filter(
                ref ->
                    ref.path("name").asText().equals(secret.name())
                        && ref.path("namespace").asText().equals(secret.namespace()))
            .isPresent()
        && !hasSucceeded(object, OperationType.DELETE)
        && !hasSucceeded(object, OperationType.MIGRATE);
  }

  private void protect(ApiClient api, AnyObject secret, boolean wanted) {
    if (wanted) {
      api.writer(secret).addFinalizer(finalizer());
    } else {
      api.writer(secret).removeFinalizer(finalizer());
    }
  }

  private String finalizer() {
    return new ExtensionKind<>(type).finalizer();
  }

  private static boolean hasSucceeded(ExtensionResource<?, ?> object, OperationType type) {
    return object
        .lastOperation()
        .filter(last -> last.succeeded() && last.type().equals(type))
        .isPresent();
  }

  private static List<ObjectKey> entriesOf(Namespace namespace) {
    ObjectMeta metadata = namespace.getMetadata();
    String name =
        metadata.getName()
            + "--"
            + metadata.getAnnotations().getOrDefault("shoot.gardener.cloud/uid", "");
    return List.of(
        ObjectKey.clusterScoped(name), ObjectKey.clusterScoped(BackupEntry.SOURCE_PREFIX + name));
  }
}
