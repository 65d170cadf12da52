package dev.trowel.maintenance.decision;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import dev.trowel.core.version.Versions;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A version in the order of semantic versioning. Unlike in {@link Versions}, a suffix counts:
 * {@code 15.5.1-gen2} is below {@code 15.5.1}.
 */
record SemanticVersion(String text, long major, long minor, long patch, List<String> suffix)
    implements Comparable<SemanticVersion> {
  private static final Pattern FORM =
      Pattern.compile(
          "v?(\\d{1,18})(?:\\.(\\d{1,18}))?(?:\\.(\\d{1,18}))?(?:-([0-9A-Za-z.-]+))?(?:\\+[0-9A-Za-z.-]+)?");

  private static final Comparator<SemanticVersion> ORDER =
      Comparator.comparingLong(SemanticVersion::major)
          .thenComparingLong(SemanticVersion::minor)
          .thenComparingLong(SemanticVersion::patch)
          .thenComparing(version -> version.suffix.isEmpty())
          .thenComparing(
              SemanticVersion::suffix,
              Comparators.lexicographical(SemanticVersion::compareIdentifiers));

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static SemanticVersion parse(String text) {
    Matcher parts = FORM.matcher(text);
    checkArgument(parts.matches(), "\"%s\" is not a version such as 1.33.2", text);
    return new SemanticVersion(
        text,
        number(parts.group(1)),
        number(parts.group(2)),
        number(parts.group(3)),
        Splitter.on('.').omitEmptyStrings().splitToList(Strings.nullToEmpty(parts.group(4))));
  }

  boolean isAbove(SemanticVersion other) {
    return compareTo(other) > 0;
  }

  @Override
  public int compareTo(SemanticVersion other) {
    return ORDER.compare(this, other);
  }

  @JsonValue
  @Override
  public String toString() {
    return text;
  }

  private static long number(@Nullable String digits) {
    return digits == null ? 0 : Long.parseLong(digits);
  }

  /** Numbers by value, and before any word. */
  private static int compareIdentifiers(String one, String other) {
    CharMatcher digit = CharMatcher.inRange('0', '9');
    if (digit.matchesAllOf(one) != digit.matchesAllOf(other)) {
      return digit.matchesAllOf(one) ? -1 : 1;
    }
    return digit.matchesAllOf(one)
        ? new BigInteger(one).compareTo(new BigInteger(other))
        : one.compareTo(other);
  }
}
