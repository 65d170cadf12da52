package dev.trowel.core.error;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Set;

/**
 * Tells Gardener what kind of failure happened. The set is open: a code from a newer Gardener is
 * read and written unchanged.
 *
 * <p>A code never changes how the extension retries. It decides whether the gardenlet gives up on
 * the shoot; see {@link #failsShoot()}.
 *
 * @param value the code as it is stored, such as {@code ERR_INFRA_QUOTA_EXCEEDED}
 */
public record ErrorCode(@JsonValue String value) {
  /** The cloud does not accept the credentials. Fails the shoot. */
  public static final ErrorCode INFRA_UNAUTHENTICATED = new ErrorCode("ERR_INFRA_UNAUTHENTICATED");

  /** The credentials lack a permission. Fails the shoot. */
  public static final ErrorCode INFRA_UNAUTHORIZED = new ErrorCode("ERR_INFRA_UNAUTHORIZED");

  /** The account's quota is used up. Fails the shoot. */
  public static final ErrorCode INFRA_QUOTA_EXCEEDED = new ErrorCode("ERR_INFRA_QUOTA_EXCEEDED");

  /**
   * The cloud throttles the account. Fails the shoot, but only for a pause: Gardener's controller
   * manager then has it retried, by default after 10 to 15 minutes.
   */
  public static final ErrorCode INFRA_RATE_LIMITS_EXCEEDED =
      new ErrorCode("ERR_INFRA_RATE_LIMITS_EXCEEDED");

  /** Other cloud resources are in the way. Fails the shoot. */
  public static final ErrorCode INFRA_DEPENDENCIES = new ErrorCode("ERR_INFRA_DEPENDENCIES");

  /** The shoot's owner must correct its configuration. Fails the shoot. */
  public static final ErrorCode CONFIGURATION_PROBLEM = new ErrorCode("ERR_CONFIGURATION_PROBLEM");

  /** A webhook in the shoot breaks its operation. Fails the shoot. */
  public static final ErrorCode PROBLEMATIC_WEBHOOK = new ErrorCode("ERR_PROBLEMATIC_WEBHOOK");

  /** Other cloud resources are in the way for now. */
  public static final ErrorCode RETRYABLE_INFRA_DEPENDENCIES =
      new ErrorCode("ERR_RETRYABLE_INFRA_DEPENDENCIES");

  /** The configuration is wrong in a way that may right itself. */
  public static final ErrorCode RETRYABLE_CONFIGURATION_PROBLEM =
      new ErrorCode("ERR_RETRYABLE_CONFIGURATION_PROBLEM");

  /** The cloud has run out of what was asked for. */
  public static final ErrorCode INFRA_RESOURCES_DEPLETED =
      new ErrorCode("ERR_INFRA_RESOURCES_DEPLETED");

  /** Objects in the shoot hold up its deletion. */
  public static final ErrorCode CLEANUP_CLUSTER_RESOURCES =
      new ErrorCode("ERR_CLEANUP_CLUSTER_RESOURCES");

  private static final Set<ErrorCode> FAILING =
      Set.of(
          INFRA_UNAUTHENTICATED,
          INFRA_UNAUTHORIZED,
          INFRA_QUOTA_EXCEEDED,
          INFRA_RATE_LIMITS_EXCEEDED,
          INFRA_DEPENDENCIES,
          CONFIGURATION_PROBLEM,
          PROBLEMATIC_WEBHOOK);

  /** Accepts any text. */
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public ErrorCode {
    requireNonNull(value, "value");
  }

  /**
   * Whether the gardenlet turns the shoot {@code Failed} as soon as an operation ends with this
   * code, and stops retrying. The shoot then waits for a new spec or a request to retry, which
   * Gardener makes by itself after {@link #INFRA_RATE_LIMITS_EXCEEDED}. With any other code, or
   * none, the gardenlet retries, by default for 12 hours, before it fails the shoot.
   */
  public boolean failsShoot() {
    return FAILING.contains(this);
  }

  @Override
  public String toString() {
    return value;
  }
}
