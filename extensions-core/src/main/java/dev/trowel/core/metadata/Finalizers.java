package dev.trowel.core.metadata;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.ObjectGoneException;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;

/**
 * Adds and removes one finalizer and keeps all others.
 *
 * <p>Each change is a merge patch guarded by the {@code resourceVersion}. On a conflict the object
 * is read again, for four attempts in all. Nothing is sent if there is nothing to change.
 */
public final class Finalizers {
  private Finalizers() {}

  /**
   * Adds the finalizer.
   *
   * @return the object as it now is
   * @throws KubernetesClientException if the write fails; with 404 if the object is gone
   */
  @CanIgnoreReturnValue
  public static <T extends HasMetadata> T add(KubernetesClient client, T object, String finalizer) {
    return ApiClient.of(client).writer(object).addFinalizer(finalizer);
  }

  /**
   * Removes the finalizer.
   *
   * @return the object as it now is; empty if it was gone already
   * @throws KubernetesClientException if the write fails
   */
  @CanIgnoreReturnValue
  public static <T extends HasMetadata> Optional<T> remove(
      KubernetesClient client, T object, String finalizer) {
    try {
      return Optional.of(ApiClient.of(client).writer(object).removeFinalizer(finalizer));
    } catch (ObjectGoneException e) {
      return Optional.empty();
    }
  }
}
