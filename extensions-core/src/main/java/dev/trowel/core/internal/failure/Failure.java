package dev.trowel.core.internal.failure;

import com.google.common.collect.Sets;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.KnownCodes;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an exception says, gathered from its causes and from the exceptions suppressed along them.
 *
 * @param retryDelay null where the back-off applies
 */
public record Failure(String message, List<ErrorCode> codes, @Nullable Duration retryDelay) {
  /** Reads an exception. The table is consulted only if the exception carries no code. */
  public static Failure of(Throwable thrown, KnownCodes known) {
    Failure found = read(thrown, Sets.newIdentityHashSet());
    return found.codes.isEmpty()
        ? new Failure(found.message, known.matching(found.message), found.retryDelay)
        : found;
  }

  /** The messages of an exception and its causes, as one text. */
  public static String messageOf(Throwable thrown) {
    return of(thrown, KnownCodes.none()).message;
  }

  private static Failure read(Throwable thrown, Set<Throwable> seen) {
    StringBuilder message = new StringBuilder();
    Set<ErrorCode> codes = new LinkedHashSet<>();
    Duration delay = null;
    List<Throwable> others = new ArrayList<>();
    for (Throwable link = thrown; link != null && seen.add(link); link = link.getCause()) {
      append(message, ": ", ownMessage(link));
      if (link instanceof ExtensionException extension) {
        if (codes.isEmpty()) {
          codes.addAll(extension.codes());
        }
        if (delay == null) {
          delay = extension.retryDelay().filter(d -> d.compareTo(Duration.ZERO) > 0).orElse(null);
        }
      }
      others.addAll(List.of(link.getSuppressed()));
    }
    for (Throwable other : others) {
      Failure member = read(other, seen);
      append(message, "; ", member.message);
      codes.addAll(member.codes);
    }
    return new Failure(message.toString(), List.copyOf(codes), delay);
  }

  private static String ownMessage(Throwable link) {
    String message = link.getMessage();
    Throwable cause = link.getCause();
    if (message == null) {
      return cause == null ? link.getClass().getName() : "";
    }
    if (cause != null && message.equals(cause.toString())) {
      return ""; // A bare wrapper.
    }
    // The message of these is only a path or a host name; what went wrong is in the class.
    boolean bareName =
        link instanceof UnknownHostException
            || (link instanceof FileSystemException file && file.getReason() == null);
    return bareName ? link.getClass().getSimpleName() + ": " + message : message;
  }

  private static void append(StringBuilder text, String separator, String part) {
    if (text.indexOf(part) < 0) {
      text.append(text.isEmpty() ? "" : separator).append(part);
    }
  }
}
