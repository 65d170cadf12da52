package dev.trowel.core.internal.runtime;

import java.time.Duration;

/** How a pass ended, and so when the next one runs. */
public sealed interface Outcome {
  /** No further pass until an event asks for one. The back-off is reset. */
  record Done() implements Outcome {}

  /** Another pass after this delay. The back-off is reset. */
  record After(Duration delay) implements Outcome {}

  /** Another pass after the back-off, although nothing went wrong. */
  record Again() implements Outcome {}

  /** Another pass after the back-off. The cause is logged. */
  record Failed(Throwable cause) implements Outcome {}
}
