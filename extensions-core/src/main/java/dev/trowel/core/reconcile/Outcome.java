package dev.trowel.core.reconcile;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a pass ended, and so when the next one runs. An event can always start one earlier. */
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

  /** No further pass until an event asks for one. The back-off is reset. */
  public static Outcome done() {
    return DONE;
  }

  /** Another pass after this delay. The back-off is reset. */
  public static Outcome after(Duration delay) {
    return new Outcome(false, requireNonNull(delay, "delay"), null);
  }

  /** Another pass after the back-off, although nothing went wrong. */
  public static Outcome again() {
    return AGAIN;
  }

  /** Another pass after the back-off. The cause is logged. */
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
