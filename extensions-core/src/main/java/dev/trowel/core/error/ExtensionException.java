package dev.trowel.core.error;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.internal.shared.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reports a failure to Gardener with error codes, a delay before the next attempt, or both.
 *
 * <p>Codes and delay are found anywhere along the cause chain, so it is safe to wrap this
 * exception. To report several failures at once, attach the others with {@link #addSuppressed}.
 * Messages reach the shoot's owner.
 */
public sealed class ExtensionException extends RuntimeException permits WaitTimeoutException {
  private final List<ErrorCode> codes;
  private volatile @Nullable Duration retryDelay;

  /** A failure with the given message. */
  public ExtensionException(String message, ErrorCode... codes) {
    super(message);
    this.codes = List.of(codes);
  }

  /** A failure that is reported as {@code <message>: <message of the cause>}. */
  public ExtensionException(String message, Throwable cause, ErrorCode... codes) {
    super(message, cause);
    this.codes = List.of(codes);
  }

  /** Adds codes or a delay to a failure and keeps its message. */
  public ExtensionException(Throwable cause, ErrorCode... codes) {
    super(cause);
    this.codes = List.of(codes);
  }

  /**
   * Asks for another attempt without giving a reason. The status reads {@code requeue in 1m30s}.
   */
  public static ExtensionException requeueAfter(Duration delay) {
    return new ExtensionException("requeue in " + Durations.format(delay)).retryAfter(delay);
  }

  /**
   * Sets the delay before the next attempt, in place of the back-off. A delay that is not positive
   * leaves the back-off in force.
   *
   * @return this exception
   */
  @CanIgnoreReturnValue
  public ExtensionException retryAfter(Duration delay) {
    retryDelay = requireNonNull(delay, "delay");
    return this;
  }

  /** The codes given to this exception, without the codes of its causes. */
  public List<ErrorCode> codes() {
    return codes;
  }

  /** The delay given to this exception, if any. */
  public Optional<Duration> retryDelay() {
    return Optional.ofNullable(retryDelay);
  }
}
