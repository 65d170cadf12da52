package dev.trowel.core.metadata;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.Set;

/**
 * Gardener's annotations, and guarded writes to any annotation.
 *
 * <p>The writes are guarded as in {@link Finalizers}. They raise a {@link
 * KubernetesClientException} if they fail, with 404 if the object is gone.
 */
public final class Annotations {
  /** Carries the gardenlet's request. */
  public static final String OPERATION = "gardener.cloud/operation";

  /** The value that asks for a reconcile. */
  public static final String OPERATION_RECONCILE = "reconcile";

  /** The value that asks the old seed to release the object, in a control plane migration. */
  public static final String OPERATION_MIGRATE = "migrate";

  /** The value that asks the new seed to take the object over, in a control plane migration. */
  public static final String OPERATION_RESTORE = "restore";

  /** The value that holds an object back until its state has arrived. */
  public static final String OPERATION_WAIT_FOR_STATE = "wait-for-state";

  /** The time of the gardenlet's last request. An extension never changes it. */
  public static final String TIMESTAMP = "gardener.cloud/timestamp";

  /** Must be true before an extension object can be deleted. */
  public static final String CONFIRM_DELETION = "confirmation.gardener.cloud/deletion";

  /** On a Shoot, selects force-deletion. */
  public static final String CONFIRM_FORCE_DELETION = "confirmation.gardener.cloud/force-deletion";

  private static final Set<String> TRUE = Set.of("1", "t", "T", "TRUE", "true", "True");

  private Annotations() {}

  /** The value of an annotation. */
  public static Optional<String> get(HasMetadata object, String key) {
    if (object instanceof ApiObject own) {
      return Optional.ofNullable(own.annotations().get(key)); // Without copying the metadata.
    }
    return Optional.ofNullable(object.getMetadata())
        .map(ObjectMeta::getAnnotations)
        .map(all -> all.get(key));
  }

  /** The value of {@link #OPERATION}. */
  public static Optional<String> operation(HasMetadata object) {
    return get(object, OPERATION);
  }

  /** The value of {@link #TIMESTAMP}; empty if it is absent or not a time. */
  public static Optional<Instant> timestamp(HasMetadata object) {
    try {
      return get(object, TIMESTAMP).map(Instant::parse);
    } catch (DateTimeParseException e) {
      return Optional.empty();
    }
  }

  /** Whether an annotation is one of the six spellings of true that Gardener accepts. */
  public static boolean isTrue(HasMetadata object, String key) {
    return get(object, key).filter(TRUE::contains).isPresent();
  }

  /** Sets an annotation, and returns the object as it now is. */
  @CanIgnoreReturnValue
  public static <T extends HasMetadata> T set(
      KubernetesClient client, T object, String key, String value) {
    return ApiClient.of(client).writer(object).setAnnotation(key, value);
  }

  /**
   * Removes an annotation if it still has the given value, so that a newer one is never erased.
   * Returns the object as it now is.
   */
  @CanIgnoreReturnValue
  public static <T extends HasMetadata> T remove(
      KubernetesClient client, T object, String key, String value) {
    return ApiClient.of(client).writer(object).removeAnnotation(key, value);
  }
}
