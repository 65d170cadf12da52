package dev.trowel.core.error;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A provider's table from error messages to error codes, for failures that carry no code of their
 * own. Immutable.
 *
 * <p>There is no built-in table, because a wrong code makes Gardener fail the shoot.
 */
public final class KnownCodes {
  private record Rule(ErrorCode code, Predicate<String> test) {}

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
    Rule rule = new Rule(requireNonNull(code, "code"), requireNonNull(test, "test"));
    return new KnownCodes(Stream.concat(rules.stream(), Stream.of(rule)).toList());
  }

  /** Every code that matches the message, sorted. */
  public List<ErrorCode> matching(String message) {
    return rules.stream()
        .filter(rule -> rule.test().test(message))
        .map(Rule::code)
        .distinct()
        .sorted(Comparator.comparing(ErrorCode::value))
        .toList();
  }
}
