package dev.trowel.core.internal.client;

import com.google.common.base.Throwables;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.failure.Failure;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusDetails;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** What a failed request means. */
public final class ApiFailures {
  private ApiFailures() {}

  /** The server's own words for a refusal, or else all that is known of the failure. */
  public static String messageOf(Throwable failure) {
    return failure instanceof KubernetesClientException refused
            && refused.getStatus() != null
            && !StringUtils.isEmpty(refused.getStatus().getMessage())
        ? refused.getStatus().getMessage()
        : Failure.messageOf(failure);
  }

  /** Whether the server has read a request and will not accept it: 400, 403 or 422. */
  public static boolean isRefusal(KubernetesClientException failure) {
    return failure.getCode() == 400 || failure.getCode() == 403 || failure.getCode() == 422;
  }

  /**
   * Whether a failure says that a cluster cannot be reached for now: no answer, 429, 502 to 504, or
   * an {@link ExtensionException} with a delay, as for credentials that have not been issued yet.
   */
  public static boolean isOutage(Throwable failure) {
    for (Throwable link : Throwables.getCausalChain(failure)) {
      if (link instanceof KubernetesClientException answered && answered.getCode() > 0) {
        return answered.getCode() == 429
            || (answered.getCode() >= 502 && answered.getCode() <= 504);
      }
      if (link instanceof IOException
          || link instanceof TimeoutException
          || (link instanceof ExtensionException delayed && delayed.retryDelay().isPresent())) {
        return true;
      }
    }
    return false;
  }

  /** Whether the object would be larger than the server or its etcd takes. */
  public static boolean isTooLarge(KubernetesClientException failure) {
    return failure.getCode() == 413
        || (failure.getCode() == 500
            && Strings.CS.containsAny(
                messageOf(failure), "request is too large", "larger than max"));
  }

  /** For a 429, how long the server wants to be left alone; zero if it does not say. */
  public static Optional<Duration> pauseAskedBy(Throwable failure) {
    return failure instanceof KubernetesClientException refused && refused.getCode() == 429
        ? Optional.of(
            Optional.ofNullable(refused.getStatus())
                .map(Status::getDetails)
                .map(StatusDetails::getRetryAfterSeconds)
                .map(Duration::ofSeconds)
                .orElse(Duration.ZERO))
        : Optional.empty();
  }
}
