package dev.trowel.core.internal.shared.error;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.shared.text.Excerpts;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A small copy of an exception, to hand to a logger. Loggers recurse along the causes and call the
 * exception's own methods, so the original could end the thread that logs it.
 */
final class Loggable extends RuntimeException {
  private static final int OUTER_LINKS = 6;
  private static final int INNER_LINKS = 4;
  private static final int SUPPRESSED = 4;
  private static final int FRAMES = 60;
  private static final int LONGEST_MESSAGE = 1_000;

  private static final int FRAMES_OF_AN_ORIGINAL = 200;

  /** The exception itself, if it is as safe to log as this copy. */
  private @Nullable Throwable original;

  /** All messages as one line. */
  private String summary = "";

  private Loggable(Link link, @Nullable Loggable cause, UnaryOperator<String> clean) {
    super(
        link.source().getClass().getName()
            + (link.message() == null
                ? ""
                : ": " + Excerpts.of(clean.apply(link.message()), LONGEST_MESSAGE)),
        cause);
    setStackTrace(
        Stream.ofNullable(Link.ask(link.source()::getStackTrace))
            .flatMap(Arrays::stream)
            .filter(Objects::nonNull)
            .limit(FRAMES)
            .toArray(StackTraceElement[]::new));
  }

  /** A copy with the outermost and the innermost causes. */
  static Loggable of(Throwable thrown) {
    return thrown instanceof Loggable copy ? copy : of(thrown, UnaryOperator.identity());
  }

  /** A copy whose messages have passed a filter for secrets. */
  static Loggable of(Throwable thrown, UnaryOperator<String> clean) {
    Loggable copy = chain(thrown, clean);
    Stream.of(thrown.getSuppressed())
        .limit(SUPPRESSED)
        .forEach(other -> copy.addSuppressed(chain(other, clean)));
    copy.original = isHarmless(thrown, clean) ? thrown : null;
    copy.summary =
        Excerpts.of(Failure.of(thrown, KnownCodes.none(), clean).message(), 2 * LONGEST_MESSAGE);
    return copy;
  }

  /** The messages of the original and its causes, short enough for a log line. */
  String summary() {
    return summary;
  }

  /** What to hand to a logger. Only the original gives a structured log the right class. */
  Throwable logged() {
    return original == null ? this : original;
  }

  /** The message begins with the original's class, so a stack trace reads as the original's. */
  @Override
  @SuppressWarnings("OverrideThrowableToString") // A stack trace takes the class name from here.
  public String toString() {
    return String.valueOf(getMessage());
  }

  /** Whether an exception, with its causes and suppressed ones, is small and holds no secret. */
  private static boolean isHarmless(Throwable thrown, UnaryOperator<String> clean) {
    Deque<Throwable> unread = new ArrayDeque<>(List.of(thrown));
    try {
      for (int read = 0; !unread.isEmpty() && read < OUTER_LINKS + INNER_LINKS; read++) {
        Throwable next = unread.remove();
        String text = next.getMessage() + "\n" + next;
        if (text.length() > 2 * LONGEST_MESSAGE
            || !clean.apply(text).equals(text)
            || List.of(next.getStackTrace()).size() > FRAMES_OF_AN_ORIGINAL) {
          return false;
        }
        Optional.ofNullable(next.getCause()).ifPresent(unread::add);
        unread.addAll(List.of(next.getSuppressed()));
      }
      return unread.isEmpty();
    } catch (Throwable unusable) {
      return false;
    }
  }

  private static Loggable chain(Throwable thrown, UnaryOperator<String> clean) {
    List<Link> links = Link.chain(thrown, Sets.newIdentityHashSet());
    if (links.size() > OUTER_LINKS + INNER_LINKS) {
      links.subList(OUTER_LINKS, links.size() - INNER_LINKS).clear();
    }
    Loggable copy = null;
    for (Link link : Lists.reverse(links)) {
      copy = new Loggable(link, copy, clean);
    }
    return requireNonNull(copy);
  }
}
