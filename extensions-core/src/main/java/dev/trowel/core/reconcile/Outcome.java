package dev.trowel.core.reconcile;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says how a reconcile ended, and therefore when the next one runs. An event can always start a
 * reconcile earlier.
 */
public final class Outcome {
  private static final Outcome DONE = new Outcome(true, null, null);
  private static final Outcome AGAIN = new Outcome(false, null, null);

  private final boolean done;
  private final @Nullable Duration delay;
  private final @Nullable Throwable failure;

  private Outcome(boolean done, @Nullable Duration delay, @Nullable Throwable failure) {
    this.done = done;
    this.delay = delay;
    this.failure = failure;
  }

  /**
   * Ends the work: no further reconcile runs until an event asks for one. The back-off is reset.
   */
  public static Outcome done() {
    return DONE;
  }

  /** Asks for another reconcile after this delay. The back-off is reset. */
  public static Outcome after(Duration delay) {
    return new Outcome(false, requireNonNull(delay, "delay"), null);
  }

  /** Asks for another reconcile after the back-off, although nothing went wrong. */
  public static Outcome again() {
    return AGAIN;
  }

  /** Reports a failure, and asks for another reconcile after the back-off. The cause is logged. */
  public static Outcome failed(Throwable cause) {
    return new Outcome(false, null, requireNonNull(cause, "cause"));
  }

  /** Whether this is {@link #done}. */
  public boolean isDone() {
    return done;
  }

  /** The delay of {@link #after}. */
  public Optional<Duration> delay() {
    return Optional.ofNullable(delay);
  }

  /** The cause of {@link #failed}. */
  public Optional<Throwable> failure() {
    return Optional.ofNullable(failure);
  }
}
