package dev.trowel.runner.internal;

/**
 * The user's flags or files are wrong. The message is shown as one line, and the exit code is 2.
 */
public final class UsageException extends RuntimeException {
  /** With a message that names the flag or the file. */
  public UsageException(String message) {
    super(message);
  }
}
