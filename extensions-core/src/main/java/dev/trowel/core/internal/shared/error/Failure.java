package dev.trowel.core.internal.shared.error;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.error.KnownCodes;
import dev.trowel.core.internal.shared.text.Excerpts;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;

/**
 * What an exception says, gathered from its causes and from the exceptions suppressed along them.
 * Reading one never fails, whatever it does, and the message is of limited length.
 *
 * @param message the messages, as one text of at most 32,000 characters that ends with the root
 *     cause
 * @param retryDelay the delay before the next attempt; empty where the back-off applies
 */
public record Failure(String message, List<ErrorCode> codes, Optional<Duration> retryDelay) {
  private static final int LONGEST_PART = 16_000;
  static final int LONGEST_MESSAGE = 32_000;

  /** Reads an exception. The table is consulted only if the exception carries no code. */
  public static Failure of(Throwable thrown, KnownCodes known) {
    return of(thrown, known, UnaryOperator.identity());
  }

  /**
   * Reads an exception whose messages may hold secrets.
   *
   * @param clean sees each message before it is shortened, which could cut a secret in two
   */
  static Failure of(Throwable thrown, KnownCodes known, UnaryOperator<String> clean) {
    Set<Throwable> seen = Sets.newIdentityHashSet();
    Deque<Throwable> unread = new ArrayDeque<>(List.of(thrown));
    StringBuilder whole = new StringBuilder();
    StringBuilder shown = new StringBuilder();
    Set<ErrorCode> codes = new LinkedHashSet<>();
    while (!unread.isEmpty()) {
      String separator = "; ";
      List<Link> chain = Link.chain(unread.remove(), seen);
      for (Link link : chain) {
        String part = link.ownMessage();
        if (whole.indexOf(part) < 0) {
          String joint = whole.isEmpty() ? "" : separator;
          whole.append(joint).append(part);
          shown.append(joint).append(Excerpts.of(clean.apply(part), LONGEST_PART));
          separator = ": ";
        }
        unread.addAll(List.of(link.source().getSuppressed()));
      }
      ours(chain)
          .map(ExtensionException::codes)
          .filter(own -> !own.isEmpty())
          .findFirst()
          .ifPresent(codes::addAll);
    }
    if (codes.isEmpty()) {
      codes.addAll(
          requireNonNullElse(Link.ask(() -> known.matching(whole.toString(), seen)), List.of()));
    }
    return new Failure(
        Excerpts.of(shown.toString(), LONGEST_MESSAGE),
        List.copyOf(codes),
        ours(Link.chain(thrown, Sets.newIdentityHashSet()))
            .flatMap(own -> own.retryDelay().stream())
            .filter(delay -> delay.compareTo(Duration.ZERO) > 0)
            .findFirst());
  }

  /** The messages of an exception and its causes, as one text. */
  public static String messageOf(Throwable thrown) {
    return of(thrown, KnownCodes.none()).message;
  }

  /**
   * Logs an exception as an error. Handed to a logger as it is, a foreign exception can overflow
   * the stack, throw, or fill the log.
   *
   * @param what what went wrong; the exception's messages follow it
   */
  public static void log(Logger logger, String what, Throwable thrown) {
    Loggable copy = Loggable.of(thrown);
    logger.error("{}: {}", what, copy.summary(), copy.logged());
  }

  private static Stream<ExtensionException> ours(List<Link> chain) {
    return chain.stream()
        .map(Link::source)
        .filter(ExtensionException.class::isInstance)
        .map(ExtensionException.class::cast);
  }
}
