package dev.trowel.core.version;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Compares versions as Gardener does.
 *
 * <p>A {@code v} and any suffix are ignored, so {@code v1.33.2-gke.1} equals {@code 1.33.2}. A
 * short right-hand side is a range: 1.33.5 is {@code = 1.33} and {@code <= 1.33}, but not {@code >
 * 1.33}. What cannot be read raises an {@link IllegalArgumentException}; it is never just false.
 */
public final class Versions {
  private static final Pattern HYPHEN_RANGE = Pattern.compile("([^\\s,]++)\\s++-\\s++([^\\s,]++)");
  private static final Pattern TERM = Pattern.compile("\\G[\\s,]*+([<>=!~^]*+)\\s*+([^\\s,]*+)");
  private static final Set<String> ANY = Set.of("*", "x", "X");
  private static final int MAX_CONSTRAINT_LENGTH = 512;

  private Versions() {}

  /**
   * Whether {@code version operator other} holds.
   *
   * @param operator one of {@code = != < <= > >=}; {@code ~} for at least {@code other} within its
   *     minor; {@code ^} for at least {@code other} up to its first number that is not zero. The
   *     forms {@code =>}, {@code =<}, {@code ~>} and the empty text are accepted too.
   * @param other may end in {@code .x}, {@code .X} or {@code .*}
   */
  public static boolean compare(String version, String operator, String other) {
    VersionRange subject = VersionRange.version(version);
    VersionRange bound = VersionRange.bound(other);
    int place = bound.locate(subject);
    return switch (operator) {
      case "=", "" -> place == 0;
      case "!=" -> place != 0;
      case "<" -> place < 0;
      case ">" -> place > 0;
      case "<=", "=<" -> place <= 0;
      case ">=", "=>" -> place >= 0;
      case "~", "~>" -> place >= 0 && bound.sameMinor().locate(subject) == 0;
      case "^" -> place >= 0 && bound.compatible().locate(subject) == 0;
      default ->
          throw new IllegalArgumentException(
              "\"%s\" is not a version operator; use one of = != < <= > >= ~ ^"
                  .formatted(operator));
    };
  }

  /**
   * Whether a version meets a constraint such as {@code >= 1.30, < 1.33 || 1.34.x}.
   *
   * @param constraint alternatives separated by {@code ||}, at most 512 characters in all. Each is
   *     terms separated by commas or blanks, all of which must hold. A term is a comparison, {@code
   *     A - B} for {@code >= A, <= B}, or {@code *}.
   */
  public static boolean satisfies(String version, String constraint) {
    checkArgument(
        constraint.length() <= MAX_CONSTRAINT_LENGTH,
        "a version constraint may have at most %s characters",
        MAX_CONSTRAINT_LENGTH);
    VersionRange.version(version);
    boolean any = false;
    // Every term is evaluated, so that a bad one is an error whatever the version.
    for (String alternative : Splitter.on("||").trimResults().split(constraint)) {
      checkArgument(
          !CharMatcher.anyOf(", \t").matchesAllOf(alternative),
          "the version constraint \"%s\" has an empty part",
          constraint);
      any |= meetsAll(version, HYPHEN_RANGE.matcher(alternative).replaceAll(">=$1 <=$2"));
    }
    return any;
  }

  /** The version without {@code v} and suffix: {@code 1.33.2} for {@code v1.33.2+k3s1}. */
  public static String normalize(String version) {
    VersionRange.version(version);
    return VersionRange.normalise(version);
  }

  private static boolean meetsAll(String version, String terms) {
    boolean all = true;
    Matcher term = TERM.matcher(terms);
    while (term.find() && !term.group().isEmpty()) {
      String operator = term.group(1);
      String bound = term.group(2);
      all &= (operator.isEmpty() && ANY.contains(bound)) || compare(version, operator, bound);
    }
    return all;
  }
}
