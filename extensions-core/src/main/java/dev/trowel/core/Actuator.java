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

  /** Removes the cloud resources. It must succeed if some or all of them do not exist. */
  void delete(R resource, Context context) throws Exception;

  /**
   * Takes over resources that another seed made, from the saved state. The provider status is not
   * carried over, so it must be set again. By default this reconciles.
   */
  default void restore(R resource, Context context) throws Exception {
    reconcile(resource, context);
  }

  /**
   * Lets go of the resources because the shoot moves to another seed. They must survive. Gardener
   * has copied the state before this call, so state saved here is lost. By default this does
   * nothing.
   */
  default void migrate(R resource, Context context) throws Exception {}

  /**
   * Runs in place of {@link #delete} when the shoot is deleted by force. It should succeed even if
   * it orphans cloud resources.
   *
   * <p>For a DNSRecord, the default gives {@link #delete} 30 seconds, and only warns if that fails.
   * For any other kind it does nothing.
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
