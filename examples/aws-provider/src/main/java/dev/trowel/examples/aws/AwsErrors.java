package dev.trowel.examples.aws;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.KnownCodes;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.retries.DefaultRetryStrategy;
import software.amazon.awssdk.retries.api.BackoffStrategy;
import software.amazon.awssdk.retries.api.RetryStrategy;

/** What AWS's error codes mean. Each string of codes is a regular expression. */
final class AwsErrors {
  static final String ABSENT = "NoSuch\\w+|[\\w.]+NotFound(Error)?";
  static final String IN_USE =
      "DependencyViolation|ResourceInUse|InvalidIPAddress.InUse|DeleteConflict|FileSystemInUse";

  private static final String THROTTLED =
      "RequestLimitExceeded|Throttling\\w*|SlowDown|PriorRequestNotComplete";

  /** EC2 may not know an id that it has just given out. */
  private static final String NOT_YET_KNOWN = "Invalid\\w+\\.NotFound|NatGatewayNotFound";

  private static final Map<ErrorCode, String> MEANINGS =
      Map.of(
          ErrorCode.INFRA_UNAUTHENTICATED, "AuthFailure|InvalidAccessKeyId|InvalidIdentityToken",
          ErrorCode.INFRA_UNAUTHORIZED,
              "UnauthorizedOperation|AccessDenied\\w*|InvalidClientTokenId|SignatureDoesNotMatch",
          ErrorCode.INFRA_QUOTA_EXCEEDED, "(?!Request)\\w*LimitExceeded|TooManyBuckets",
          ErrorCode.INFRA_RATE_LIMITS_EXCEEDED, THROTTLED,
          ErrorCode.INFRA_DEPENDENCIES,
              IN_USE + "|PendingVerification|OptInRequired|InsufficientFreeAddressesInSubnet",
          ErrorCode.INFRA_RESOURCES_DEPLETED, "InsufficientInstanceCapacity",
          ErrorCode.CONFIGURATION_PROBLEM,
              "InvalidParameterValue|InvalidSubnet\\.(Range|Conflict)|InvalidVpc\\.Range|NoSuchHostedZone|BucketAlreadyExists|InvalidBucketName");

  static final KnownCodes OF_CALLS = ofCalls("");

  /** All seeds share Route 53's few requests a second, so throttling must not fail a shoot. */
  static final KnownCodes OF_DNS_CALLS = ofCalls("(?!" + THROTTLED + ")");

  /** Whether this thread's request only reads. The SDK's retry strategy is not told. */
  private static final ThreadLocal<Boolean> READING = ThreadLocal.withInitial(() -> false);

  /**
   * machine-controller-manager quotes AWS's code when a machine fails. {@code Unsupported} has
   * several meanings, which only its message tells apart.
   */
  static final KnownCodes IN_MACHINE_STATUS =
      table((codes, meaning) -> codes.with(meaning.getKey(), "\\b(" + meaning.getValue() + ")\\b"))
          .with(
              ErrorCode.CONFIGURATION_PROBLEM,
              "InvalidAMIID\\.NotFound|not supported in your requested Availability Zone")
          .with(
              ErrorCode.RETRYABLE_CONFIGURATION_PROBLEM,
              "The requested configuration is currently not supported");

  private AwsErrors() {}

  /** The call's result, or nothing if it fails with one of the codes. */
  static <T> Optional<T> unless(String codes, Supplier<T> call) {
    try {
      return Optional.of(call.get());
    } catch (AwsServiceException e) {
      if (is(e, codes)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** False if the call fails with one of the codes. */
  @CanIgnoreReturnValue
  static boolean ran(Runnable call, String codes) {
    return unless(
            codes,
            () -> {
              call.run();
              return true;
            })
        .isPresent();
  }

  /**
   * Repeats a write only if AWS has refused it. The SDK's default also repeats a request whose
   * answer was lost, which would make a second VPC.
   */
  static RetryStrategy retries(Duration longestPause) {
    BackoffStrategy pauses =
        BackoffStrategy.exponentialDelay(longestPause.dividedBy(10), longestPause);
    return DefaultRetryStrategy.standardStrategyBuilder()
        .useClientDefaults(false)
        .circuitBreakerEnabled(false)
        .maxAttempts(5)
        .backoffStrategy(pauses)
        .throttlingBackoffStrategy(pauses)
        .retryOnException(
            e ->
                e instanceof AwsServiceException refusal
                    ? is(refusal, THROTTLED + "|" + NOT_YET_KNOWN)
                        || (READING.get() && refusal.statusCode() >= 500)
                    : READING.get() && e.getCause() instanceof IOException)
        .build();
  }

  private static KnownCodes ofCalls(String guard) {
    return table(
        (codes, it) ->
            codes.with(
                it.getKey(),
                AwsServiceException.class,
                e -> is(e, guard + "(" + it.getValue() + ")")));
  }

  private static boolean is(AwsServiceException e, String codes) {
    return e.awsErrorDetails() != null
        && String.valueOf(e.awsErrorDetails().errorCode()).matches(codes);
  }

  private static KnownCodes table(
      BiFunction<KnownCodes, Map.Entry<ErrorCode, String>, KnownCodes> add) {
    KnownCodes codes = KnownCodes.none();
    for (Map.Entry<ErrorCode, String> meaning : MEANINGS.entrySet()) {
      codes = add.apply(codes, meaning);
    }
    return codes;
  }

  /** Puts the operation and AWS's code into each message, which the SDK leaves out. */
  static final class Naming implements ExecutionInterceptor {
    @Override
    public void beforeExecution(Context.BeforeExecution start, ExecutionAttributes request) {
      String operation = request.getAttribute(SdkExecutionAttribute.OPERATION_NAME);
      READING.set(operation.matches("(Describe|Get|List|AssumeRole).*"));
    }

    @Override
    public Throwable modifyException(Context.FailedExecution failed, ExecutionAttributes request) {
      if (!(failed.exception() instanceof AwsServiceException e) || e.awsErrorDetails() == null) {
        return failed.exception();
      }
      // The later lines of a complaint about a signature quote the session token.
      String operation = request.getAttribute(SdkExecutionAttribute.OPERATION_NAME);
      String text = requireNonNullElse(e.awsErrorDetails().errorMessage(), "");
      String message =
          operation
              + ": "
              + e.awsErrorDetails().errorCode()
              + ": "
              + text.lines().findFirst().orElse("");
      return e.toBuilder()
          .message(message)
          .awsErrorDetails(e.awsErrorDetails().toBuilder().errorMessage(message).build())
          .build();
    }
  }
}
