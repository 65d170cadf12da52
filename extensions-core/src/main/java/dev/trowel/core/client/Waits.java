package dev.trowel.core.client;

import java.util.Optional;

/** Holds the type of check that {@code await} takes, in an actuator and in a plain controller. */
public final class Waits {
  /** Checks whether something is ready. An exception from the check ends the wait. */
  @FunctionalInterface
  public interface Check<E extends Exception> {
    /**
     * The reason why it is not ready, such as {@code the gateway is pending}; empty once it is
     * ready.
     */
    Optional<String> reasonNotReady() throws InterruptedException, E;
  }

  private Waits() {}
}
