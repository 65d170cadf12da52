package dev.trowel.core.error;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A provider's table from messages and exceptions to error codes, for failures that carry no code
 * of their own. Immutable.
 *
 * <p>There is no built-in table, because a wrong code makes Gardener fail the shoot.
 */
public final class KnownCodes {
  private record Rule(ErrorCode code, BiPredicate<String, Collection<Throwable>> test) {}

  private final List<Rule> rules;

  private KnownCodes(List<Rule> rules) {
    this.rules = rules;
  }

  /** The empty table. */
  public static KnownCodes none() {
    return new KnownCodes(List.of());
  }

  /** Adds a code for messages that contain a match of the regular expression, ignoring case. */
  public KnownCodes with(ErrorCode code, String regex) {
    return with(code, Pattern.compile(regex, Pattern.CASE_INSENSITIVE).asPredicate());
  }

  /** Adds a code for messages that pass the test. */
  public KnownCodes with(ErrorCode code, Predicate<String> test) {
    requireNonNull(test, "test");
    return plus(code, (message, exceptions) -> test.test(message));
  }

  /**
   * Adds a code for exceptions of a class that pass the test. Use this method if an SDK does not
   * put its error code into its messages. Causes and suppressed exceptions are tested too. A test
   * that throws counts as no match.
   */
  public <E extends Throwable> KnownCodes with(
      ErrorCode code, Class<E> type, Predicate<? super E> test) {
    requireNonNull(type, "type");
    requireNonNull(test, "test");
    return plus(
        code,
        (message, exceptions) ->
            exceptions.stream()
                .filter(type::isInstance)
                .anyMatch(one -> passes(test, type.cast(one))));
  }

  /** Every code that matches the message, sorted. */
  public List<ErrorCode> matching(String message) {
    return matching(message, List.of());
  }

  /** Every code that matches the message or one of the exceptions, sorted. */
  public List<ErrorCode> matching(String message, Collection<Throwable> exceptions) {
    return rules.stream()
        .filter(rule -> rule.test().test(message, exceptions))
        .map(Rule::code)
        .distinct()
        .sorted(Comparator.comparing(ErrorCode::value))
        .toList();
  }

  private KnownCodes plus(ErrorCode code, BiPredicate<String, Collection<Throwable>> test) {
    Rule rule = new Rule(requireNonNull(code, "code"), test);
    return new KnownCodes(Stream.concat(rules.stream(), Stream.of(rule)).toList());
  }

  private static <E> boolean passes(Predicate<? super E> test, E exception) {
    try {
      return test.test(exception);
    } catch (Throwable unusable) {
      return false;
    }
  }
}
