package dev.trowel.core;

import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.client.Waits;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.WaitTimeoutException;
import dev.trowel.core.flow.Flow;
import dev.trowel.core.flow.FlowContext;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.model.ResultField;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Lets an actuator or a validator read its input and report its results. A context is thread-safe,
 * and is valid until the call returns. Trowel implements this interface and may add methods to it.
 *
 * <p>A class that is stored as provider status or state gets an {@code apiVersion} and a {@code
 * kind} if it has fabric8's {@code @Group} and {@code @Version}; the kind is its name, or its
 * {@code @Kind}.
 *
 * <p>{@link #progress} shows in {@code status.lastOperation}: at most once in five seconds, and not
 * in the call's first second. A {@link Flow} that runs on this context reports by itself.
 */
public interface Context extends Surroundings, FlowContext {
  /** The object's {@code spec.providerConfig}; see {@link ExtensionResource#providerConfig}. */
  <T> T providerConfig(Class<T> type);

  /**
   * The state that was saved last, in this call or an earlier one. Fields that the class lacks are
   * ignored.
   */
  <T> Optional<T> state(Class<T> type);

  /**
   * Replaces {@code status.state} at once, so that the state outlives a failure, a crash and a
   * control plane migration. This method still works after the time limit and during a shutdown. An
   * unchanged state is not sent.
   *
   * <p>Do not call it for a Worker. The gardenlet clears a Worker's state after each success, and
   * refuses to restore one that saved its own. Such a call is logged as a warning.
   *
   * @param state a value that is written as a JSON object
   */
  void saveState(Object state);

  /**
   * Sets {@code status.providerStatus}, which Gardener hands to other extensions. The value is
   * stored together with the outcome of this call, even if the call fails.
   *
   * @param status a value that is written as a JSON object
   */
  void setProviderStatus(Object status);

  /**
   * Sets a result that only this kind has, such as an Infrastructure's egress CIDRs. The value is
   * stored together with the outcome of this call.
   */
  <T> void set(ResultField<T> field, T value);

  /**
   * Whether the call should stop: its time is up, a newer request has ended one of its waits,
   * another seed owns the shoot, or the controller is stopping. The calling thread is interrupted
   * too. A cancelled call never counts as a success.
   */
  boolean isCancelled();

  /**
   * Runs an action on another thread if the call is cancelled, to end a wait that ignores
   * interrupts.
   */
  void onCancel(Runnable action);

  /**
   * Sets a condition, and keeps the conditions of other types. The condition is stored together
   * with the outcome of this call, even if the call fails.
   */
  void setCondition(Condition condition);

  /** Emits an Event about the object. The reason is one word, such as {@code NetworkCreated}. */
  void event(String reason, String message);

  /** Emits a warning about the object as an Event, and logs it. The reason is one word. */
  void warning(String reason, String message);

  /**
   * The version of the gardenlet that runs this extension, such as {@code v1.150.0}: the runner's
   * {@code --gardener-version}. Empty if it was not given.
   */
  Optional<String> gardenerVersion();

  /**
   * A client for the garden. Empty unless the extension has a garden kubeconfig, which the runner
   * finds in {@code $GARDEN_KUBECONFIG}.
   *
   * @throws ExtensionException if the garden kubeconfig cannot be used
   */
  Optional<ApiClient> garden();

  /**
   * Writes the provider status and the results at once, so that the gardenlet sees them while the
   * call goes on. The operation stays {@code Processing}.
   */
  void storeResults();

  /**
   * Reads the objects of a source in one namespace of the seed, for the check of a {@linkplain
   * #await wait}.
   *
   * <p>The objects come from a watch of all namespaces. The watch starts with the first call of
   * this method and keeps running, so make the source narrow. The objects may be older than a write
   * that has just returned. Without the permission to list and watch in all namespaces, each call
   * asks the server.
   */
  <T extends HasMetadata> List<T> watched(Source<T> source, String namespace)
      throws InterruptedException;

  /**
   * Waits until something is ready, or the call is cancelled. The check returns the reason why it
   * is not ready yet. The check runs at once, after pauses that grow to 5 s, and after each change
   * of an object that the call has read through {@link #watched}. The call releases its worker slot
   * while it waits.
   *
   * <p>A newer request or a deletion cancels a call that waits, or that begins a wait later. The
   * code after a wait therefore never acts on a request that is known to be outdated. Trowel
   * reports neither an error nor a success for the cancelled call, stores its results, and starts
   * the next call at once.
   *
   * @throws WaitTimeoutException with the last reason, if the limit is reached
   */
  <E extends Exception> void await(Duration limit, Waits.Check<E> check)
      throws InterruptedException, E;
}
