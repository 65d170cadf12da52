package dev.trowel.core.controller;

import dev.trowel.core.reconcile.Setup;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.Consumer;

/**
 * A controller that is configured and not yet running. Get one from a builder, and hand it to
 * {@link Controllers} or to the runner. It is immutable and can be started more than once.
 *
 * <p>For a reconciler of your own, start from {@link PlainController}. Use {@link #of} if you need
 * more, such as several work queues. Implement this interface for a service that runs on every
 * replica.
 */
public interface Controller {
  /** A controller that a function sets up on the leader; see {@link #install}. */
  static Controller of(
      String name, List<Class<? extends HasMetadata>> kinds, Consumer<Setup> install) {
    record Given(String name, List<Class<? extends HasMetadata>> kinds, Consumer<Setup> action)
        implements Controller {
      @Override
      public void install(Setup setup) {
        action.accept(setup);
      }
    }
    return new Given(name, List.copyOf(kinds), install);
  }

  /** The name in flags, logs and metrics, such as {@code infrastructure}. */
  String name();

  /** The custom kinds that the controller cannot work without. The test kit installs their CRDs. */
  List<Class<? extends HasMetadata>> kinds();

  /**
   * Sets up what only the leader runs. This method is called anew before each leader election, so
   * it must not send requests or start work itself.
   */
  void install(Setup setup);

  /**
   * Sets up a service, which every replica runs. It is called once, and may open a port; if it
   * throws, start-up fails. By default there is no service.
   */
  default void serve(Setup replica) {}
}
