package dev.trowel.core.client;

import com.google.common.collect.ImmutableSet;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.shared.error.Failure;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.util.EnumSet;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Classifies a failed request to an API server, so that callers need not interpret HTTP codes. */
public enum ApiFailure {
  /** 400 or 422: the server has read the request and finds it wrong. */
  INVALID(400, 422),
  /** 401: the credentials are not accepted. */
  UNAUTHORIZED(401),
  /** 403: a permission is missing, or an admission rule refuses the request. */
  FORBIDDEN(403),
  /** 404: the object, or its whole kind, does not exist. */
  NOT_FOUND(404),
  /** 409: the object has changed, or exists already. */
  CONFLICT(409),
  /** 410: the version that was asked for is too old. */
  EXPIRED(410),
  /** The object would be larger than the server or its etcd takes. */
  TOO_LARGE(413),
  /** 429: the server throttles its clients. */
  THROTTLED(429),
  /** 500, as while an admission webhook is down, or a higher code that has no other meaning. */
  SERVER_ERROR(500),
  /** 502 to 504: the server is not ready, or ran out of time. */
  UNAVAILABLE(502, 503, 504),
  /** The request got no answer, so it may or may not have been carried out. */
  NO_ANSWER,
  /** Any other answer, or an exception that has nothing to do with a request. */
  OTHER;

  private final ImmutableSet<Integer> codes;

  ApiFailure(Integer... codes) {
    this.codes = ImmutableSet.copyOf(codes);
  }

  /** The meaning of an exception, or of the first of its causes that has one. */
  public static ApiFailure of(Throwable failure) {
    for (Throwable link : ExceptionUtils.getThrowableList(failure)) {
      if (link instanceof KubernetesClientException answered && answered.getCode() > 0) {
        return answered.getCode() == 500
                && StringUtils.containsAny(
                    messageOf(link), "request is too large", "larger than max")
            ? TOO_LARGE
            : Stream.of(values())
                .filter(each -> each.codes.contains(answered.getCode()))
                .findFirst()
                .orElse(answered.getCode() >= 500 ? SERVER_ERROR : OTHER);
      }
      if (link instanceof IOException || link instanceof TimeoutException) {
        return NO_ANSWER;
      }
    }
    return OTHER;
  }

  /** The server's own words for a refusal, or else all that is known of the failure. */
  public static String messageOf(Throwable failure) {
    return failure instanceof KubernetesClientException refused
            && refused.getStatus() != null
            && StringUtils.isNotEmpty(refused.getStatus().getMessage())
        ? refused.getStatus().getMessage()
        : Failure.messageOf(failure);
  }

  /** Whether the server has read a request and will not accept it, however often it is sent. */
  public static boolean isRefusal(Throwable failure) {
    return EnumSet.of(INVALID, FORBIDDEN, TOO_LARGE).contains(of(failure));
  }

  /**
   * Whether a cluster cannot be reached for now. An {@link ExtensionException} with a delay also
   * counts as an outage, as for credentials that have not been issued yet.
   */
  public static boolean isOutage(Throwable failure) {
    return EnumSet.of(NO_ANSWER, THROTTLED, UNAVAILABLE).contains(of(failure))
        || Failure.of(failure, KnownCodes.none()).retryDelay().isPresent();
  }

  /** Whether an exception has this meaning. */
  public boolean is(Throwable failure) {
    return of(failure) == this;
  }
}
