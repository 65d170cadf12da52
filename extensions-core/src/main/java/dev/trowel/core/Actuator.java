package dev.trowel.core;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.flow.Task;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.model.ExtensionResource;
import java.time.Duration;

/**
 * A provider's cloud calls for one extension kind. Trowel decides when to call which method, and
 * owns the finalizer, the operation annotation and the status.
 *
 * <p>Every method must be safe to repeat, also after it was stopped halfway. Calls for one object
 * never overlap; calls for different objects do. Any exception is reported in the status and
 * retried without limit. Throw an {@link ExtensionException} to give error codes or a delay.
 *
 * @param <R> the extension kind
 */
public interface Actuator<R extends ExtensionResource<?, ?>> {
  /** Makes the cloud match the spec, creating what is missing. */
  void reconcile(R resource, Context context) throws Exception;

  /**
   * Removes the cloud resources. This method must succeed even if some or all of them do not exist.
   */
  void delete(R resource, Context context) throws Exception;

  /**
   * Takes over the cloud resources after a control plane migration, from the state that the
   * previous seed saved. The provider status is not carried over, so set it again. The default
   * calls {@link #reconcile}.
   */
  default void restore(R resource, Context context) throws Exception {
    reconcile(resource, context);
  }

  /**
   * Releases the cloud resources on the old seed during a control plane migration. The resources
   * must survive. Gardener has copied the state before this call, so state that is saved here is
   * lost. The default does nothing.
   */
  default void migrate(R resource, Context context) throws Exception {}

  /**
   * Runs in place of {@link #delete} when the shoot is deleted by force. This method should succeed
   * even if it orphans cloud resources.
   *
   * <p>For a DNSRecord, the default gives {@link #delete} 30 seconds, and only warns if the
   * deletion fails. For any other kind, the default does nothing.
   */
  default void forceDelete(R resource, Context context) throws Exception {
    if (!resource.isDeletedEvenByForce()) {
      return;
    }
    Task deletion = flow -> delete(resource, context);
    try {
      deletion.timeout(Duration.ofSeconds(30)).run(context);
    } catch (Exception e) {
      if (context.isCancelled()) {
        throw e;
      }
      context.warning(
          "DeletionFailed",
          "The forced deletion goes on and may leave resources behind: " + Failure.messageOf(e));
    }
  }
}
