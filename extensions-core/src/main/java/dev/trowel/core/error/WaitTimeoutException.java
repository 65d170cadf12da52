package dev.trowel.core.error;

/** A wait has reached its time limit. Every {@code await} of the library throws it. */
public final class WaitTimeoutException extends ExtensionException {
  private final String reason;

  /** A timeout with the message {@code timed out: <reason>}. */
  public WaitTimeoutException(String reason) {
    super("timed out: " + reason);
    this.reason = reason;
  }

  /** The last reason that the wait's check gave. */
  public String reason() {
    return reason;
  }
}
