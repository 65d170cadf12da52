package dev.trowel.webhook;

import com.fasterxml.jackson.core.JacksonException;
import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import dev.trowel.core.client.ApiFailure;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.error.Failure;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Why a write is not allowed. A message is passed on only if it was written for the user. The
 * messages of parsers and of crashes tend to quote their input, which may be a Secret's data.
 */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(Refusal.class);
  private static final int FRAMES = 60;

  /** The start of a decoder's path. Further down, a step may be a key of the user's map. */
  private static final Pattern FIELD =
      Pattern.compile("((?:(?:metadata|spec|status)\\.)?[a-zA-Z]+)[.\\[:]");

  /** Failures of a request that say nothing about what was asked for. */
  private static final Set<ApiFailure> OUTAGES =
      Set.of(
          ApiFailure.NO_ANSWER,
          ApiFailure.THROTTLED,
          ApiFailure.SERVER_ERROR,
          ApiFailure.UNAVAILABLE,
          ApiFailure.UNAUTHORIZED);

  private final int code;
  private final boolean failedLookup;

  Refusal(int code, String message) {
    this(code, message, false);
  }

  private Refusal(int code, String message, boolean failedLookup) {
    super(message, null, false, false);
    this.code = code;
    this.failedLookup = failedLookup;
  }

  static Refusal undecodable(String what, RuntimeException failure) {
    Matcher field = FIELD.matcher(Strings.nullToEmpty(failure.getMessage()));
    return new Refusal(
        400,
        failure instanceof ExtensionException && field.lookingAt()
            ? what + ": " + field.group(1) + " holds a value of the wrong type or range"
            : what);
  }

  /** The refusal for whatever a handler has thrown. A crash is also logged. */
  static Refusal of(Throwable thrown, String webhook) {
    if (thrown instanceof Refusal refusal) {
      return refusal;
    }
    List<Throwable> chain = causesOf(thrown);
    for (Throwable link : chain) {
      if (link instanceof RequestContext.UnknownCallerException) {
        return new Refusal(500, Strings.nullToEmpty(link.getMessage()), true);
      }
    }
    if (!isVerdict(thrown)) {
      return crash(chain, webhook);
    }
    if (chain.stream().anyMatch(JacksonException.class::isInstance)) {
      return new Refusal(403, "a part of the object could not be decoded");
    }
    return new Refusal(
        403,
        chain.size() == 1 && thrown.getSuppressed().length == 0 && thrown.getMessage() != null
            ? thrown.getMessage()
            : Failure.messageOf(thrown),
        chain.stream()
            .filter(KubernetesClientException.class::isInstance)
            .anyMatch(link -> OUTAGES.contains(ApiFailure.of(link))));
  }

  /** Whether the handler could not find out what it needed, and so has not judged the object. */
  boolean isFailedLookup() {
    return failedLookup;
  }

  int code() {
    return code;
  }

  private static boolean isVerdict(Throwable thrown) {
    return thrown instanceof ExtensionException
        || thrown instanceof KubernetesClientException
        || !(thrown instanceof RuntimeException || thrown instanceof Error);
  }

  private static Refusal crash(List<Throwable> chain, String webhook) {
    Throwable wordless = null;
    for (int i = chain.size() - 1; i >= 0; i--) {
      StackTraceElement[] frames = chain.get(i).getStackTrace();
      wordless = new Throwable(chain.get(i).getClass().getName(), wordless);
      wordless.setStackTrace(Arrays.copyOf(frames, Math.min(frames.length, FRAMES)));
    }
    LOG.error("The webhook {} has crashed", webhook, wordless);
    String place =
        Arrays.stream(chain.get(0).getStackTrace())
            .filter(frame -> !frame.getClassName().startsWith("java."))
            .findFirst()
            .map(frame -> " at " + frame)
            .orElse("");
    return new Refusal(500, "panic: " + chain.get(0).getClass().getName() + place + " [recovered]");
  }

  private static List<Throwable> causesOf(Throwable thrown) {
    Set<Throwable> seen = Sets.newIdentityHashSet();
    List<Throwable> chain = new ArrayList<>();
    for (Throwable link = thrown;
        link != null && chain.size() < 20 && seen.add(link);
        link = link.getCause()) {
      chain.add(link);
    }
    return chain;
  }
}
