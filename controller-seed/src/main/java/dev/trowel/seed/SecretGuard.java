package dev.trowel.seed;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.client.ObjectGoneException;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Writer;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.kind.Kinds;
import dev.trowel.core.internal.shared.secret.ProtectedSecret;
import dev.trowel.core.model.Seed;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the Secret of {@code spec.secretRef} from being deleted while anything needs it. */
record SecretGuard(ApiClient garden) {
  /** A Secret cannot have the bare finalizer. */
  static final String FINALIZER = "gardener.cloud/gardener";

  private static final Logger LOG = LoggerFactory.getLogger(SecretGuard.class);

  /**
   * Releases the Secret that was referenced before, and protects the present one. Each is noted
   * before it is touched.
   */
  void protect(Writer<Seed> writer) {
    Seed seed = writer.current();
    Optional<ObjectKey> wanted = secretAt(seed, "spec", "secretRef");
    ProtectedSecret.notedOn(seed)
        .filter(old -> !wanted.equals(Optional.of(old)))
        .ifPresent(old -> release(old, seed));
    ProtectedSecret.note(writer, wanted.orElse(null));
    if (wanted.isPresent()) {
      String missing = "%s: spec.secretRef: Secret %s does not exist".formatted(seed, wanted.get());
      AnyObject secret =
          garden
              .get(Kinds.SECRETS, wanted.get())
              .orElseThrow(() -> new ExtensionException(missing));
      garden.writer(secret).addFinalizer(FINALIZER);
    }
  }

  /** Releases the Seed's Secrets. Returns whether one was kept for something else. */
  @CanIgnoreReturnValue
  boolean releaseAll(Seed seed) {
    return Stream.of(ProtectedSecret.notedOn(seed), secretAt(seed, "spec", "secretRef"))
        .flatMap(Optional::stream)
        .distinct()
        .map(key -> release(key, seed))
        .toList()
        .contains(false);
  }

  @CanIgnoreReturnValue
  private boolean release(ObjectKey key, Seed seed) {
    Optional<AnyObject> secret =
        garden.get(Kinds.SECRETS, key).filter(found -> found.finalizers().contains(FINALIZER));
    if (secret.isPresent() && isNeeded(key, seed)) {
      return false;
    }
    try {
      secret.ifPresent(found -> garden.writer(found).removeFinalizer(FINALIZER));
    } catch (ObjectGoneException e) {
      LOG.debug("Secret {} is gone already", key);
    }
    return true;
  }

  private boolean isNeeded(ObjectKey key, Seed leaving) {
    try {
      return garden
              .list(Source.all(GardenKinds.SEEDS))
              .anyMatch(
                  other ->
                      !other.uid().equals(leaving.uid())
                          && !GardenKinds.isReleased(other)
                          && secretAt(other, "spec", "secretRef").equals(Optional.of(key)))
          || GardenKinds.listIfServed(garden, Source.all(GardenKinds.SECRET_BINDINGS)).stream()
              .anyMatch(binding -> secretAt(binding, "secretRef").equals(Optional.of(key)))
          || GardenKinds.listIfServed(garden, Source.all(GardenKinds.BUCKETS)).stream()
              .anyMatch(bucket -> secretAt(bucket, "spec", "secretRef").equals(Optional.of(key)));
    } catch (KubernetesClientException e) {
      if (!ApiFailure.FORBIDDEN.is(e)) {
        throw e;
      }
      LOG.warn(
          "Secret {} keeps its finalizer, because what refers to it cannot be listed: {}",
          key,
          ApiFailure.messageOf(e));
      return true;
    }
  }

  private static Optional<ObjectKey> secretAt(ApiObject object, String... path) {
    JsonNode ref = object.field(JsonNode.class, path).orElse(MissingNode.getInstance());
    String name = ref.path("name").asText();
    String given = ref.path("namespace").asText();
    String namespace = given.isEmpty() ? object.namespace() : given;
    return name.isEmpty() ? Optional.empty() : Optional.of(new ObjectKey(namespace, name));
  }
}
