package dev.trowel.core.client;

import java.util.Optional;

/** What {@code await} takes, in an actuator and in a plain controller. */
public final class Waits {
  /** One check of what is waited for. An exception from it ends the wait. */
  @FunctionalInterface
  public interface Check<E extends Exception> {
    /** The reason to go on waiting, such as {@code the gateway is pending}; empty at the end. */
    Optional<String> reasonNotReady() throws InterruptedException, E;
  }

  private Waits() {}
}
