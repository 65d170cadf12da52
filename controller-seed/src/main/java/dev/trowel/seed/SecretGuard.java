package dev.trowel.seed;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.AnyObject;
import dev.trowel.core.internal.client.Api;
import dev.trowel.core.internal.client.ApiFailures;
import dev.trowel.core.internal.client.MetadataPatch;
import dev.trowel.core.internal.client.ObjectGoneException;
import dev.trowel.core.internal.client.Source;
import dev.trowel.core.internal.client.Writer;
import dev.trowel.core.internal.secret.ProtectedSecret;
import dev.trowel.core.internal.secret.Secrets;
import dev.trowel.core.model.Seed;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the Secret of {@code spec.secretRef} from being deleted while anything needs it. */
record SecretGuard(Api garden) {
  /** A Secret cannot have the bare finalizer. */
  static final String FINALIZER = "gardener.cloud/gardener";

  private static final Logger LOG = LoggerFactory.getLogger(SecretGuard.class);

  /**
   * Releases the Secret that was referenced before, and protects the present one. Each is noted
   * before it is touched.
   */
  void protect(Writer<Seed> writer) {
    Seed seed = writer.current();
    Optional<ObjectKey> wanted = referenceOf(seed, "spec");
    ProtectedSecret.notedOn(seed)
        .filter(old -> !wanted.equals(Optional.of(old)))
        .ifPresent(old -> release(old, seed));
    writer.patch(
        Api.Part.MAIN,
        Writer.Guard.IDENTITY,
        now -> ProtectedSecret.note(now, wanted.orElse(null)));
    wanted.ifPresent(
        key ->
            new Writer<>(
                    garden,
                    Secrets.KIND,
                    garden
                        .get(Secrets.KIND, key)
                        .orElseThrow(
                            () ->
                                new ExtensionException(
                                    seed + ": spec.secretRef: Secret " + key + " does not exist")))
                .patch(
                    Api.Part.MAIN,
                    Writer.Guard.VERSION,
                    now -> new MetadataPatch(now).addFinalizer(FINALIZER).build()));
  }

  /** Releases the Seed's Secrets. Returns whether one was kept for something else. */
  @CanIgnoreReturnValue
  boolean releaseAll(Seed seed) {
    return Stream.of(ProtectedSecret.notedOn(seed), referenceOf(seed, "spec"))
        .flatMap(Optional::stream)
        .distinct()
        .map(key -> release(key, seed))
        .toList()
        .contains(false);
  }

  @CanIgnoreReturnValue
  private boolean release(ObjectKey key, Seed seed) {
    Optional<AnyObject> secret =
        garden.get(Secrets.KIND, key).filter(found -> found.finalizers().contains(FINALIZER));
    if (secret.isPresent() && isNeeded(key, seed)) {
      return false;
    }
    try {
      secret.ifPresent(
          found ->
              new Writer<>(garden, Secrets.KIND, found)
                  .patch(
                      Api.Part.MAIN,
                      Writer.Guard.VERSION,
                      now -> new MetadataPatch(now).removeFinalizer(FINALIZER).build()));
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
                          && referenceOf(other, "spec").equals(Optional.of(key)))
          || GardenKinds.listIfServed(garden, Source.all(GardenKinds.SECRET_BINDINGS)).stream()
              .anyMatch(binding -> referenceOf(binding).equals(Optional.of(key)))
          || GardenKinds.listIfServed(garden, Source.all(GardenKinds.BUCKETS)).stream()
              .anyMatch(bucket -> referenceOf(bucket, "spec").equals(Optional.of(key)));
    } catch (KubernetesClientException e) {
      if (e.getCode() != 403) {
        throw e;
      }
      LOG.warn(
          "Secret {} keeps its finalizer, because what refers to it cannot be listed: {}",
          key,
          ApiFailures.messageOf(e));
      return true;
    }
  }

  private static Optional<ObjectKey> referenceOf(ApiObject object, String... parent) {
    return object
        .field(
            JsonNode.class,
            Stream.concat(Stream.of(parent), Stream.of("secretRef")).toArray(String[]::new))
        .filter(ref -> !ref.path("name").asText().isEmpty())
        .map(
            ref ->
                new ObjectKey(
                    ref.path("namespace").asText().isEmpty()
                        ? object.namespace()
                        : ref.path("namespace").asText(),
                    ref.path("name").asText()));
  }
}
