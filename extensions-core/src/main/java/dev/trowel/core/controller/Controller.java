package dev.trowel.core.controller;

import dev.trowel.core.reconcile.Setup;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.Consumer;

/**
 * A controller that is configured and not yet running. Get one from a builder, and hand it to
 * {@link Controllers} or to the runner. It is immutable and can be started more than once.
 *
 * <p>For a reconciler of your own, start from {@link PlainController}. Use {@link #of} where that
 * is too narrow, as for several queues, and implement this interface for a service.
 */
public interface Controller {
  /** A controller whose leader's part a function sets up; see {@link #install}. */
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

  /** The custom kinds that it cannot work without. The test kit installs their CRDs. */
  List<Class<? extends HasMetadata>> kinds();

  /**
   * Sets up what only the leader runs. It is called anew for each term, before the Lease is won, so
   * it must not send requests or start work itself.
   */
  void install(Setup setup);

  /**
   * Sets up a service, which every replica runs. It is called once, and may open a port; if it
   * throws, start-up fails. By default there is no service.
   */
  default void serve(Setup replica) {}
}
