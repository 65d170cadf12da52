package dev.trowel.core.version;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The versions that begin with up to three given numbers: {@code 1.33} is every 1.33.x.
 *
 * @param parts the given numbers
 */
record VersionRange(List<BigInteger> parts) {
  private static final Pattern PLAIN = Pattern.compile("\\d+(\\.\\d+){0,2}");
  private static final Pattern WILDCARDS = Pattern.compile("(\\.[xX*]){1,2}$");
  private static final CharMatcher SUFFIX = CharMatcher.anyOf("-+~");

  /** One version; numbers that are left out are zero. */
  static VersionRange version(String text) {
    List<BigInteger> parts = new ArrayList<>(parse(normalise(text), text).parts);
    while (parts.size() < 3) {
      parts.add(BigInteger.ZERO);
    }
    return new VersionRange(parts);
  }

  /** The right-hand side of a comparison. */
  static VersionRange bound(String text) {
    String normal = normalise(text);
    boolean tooLong = CharMatcher.is('.').countIn(normal) > 2;
    return parse(tooLong ? normal : WILDCARDS.matcher(normal).replaceFirst(""), text);
  }

  static String normalise(String text) {
    String bare = text.replace("v", "");
    int suffix = SUFFIX.indexIn(bare);
    return suffix < 0 ? bare : bare.substring(0, suffix);
  }

  private static VersionRange parse(String normal, String original) {
    checkArgument(
        PLAIN.matcher(normal).matches(),
        "\"%s\" is not a version; expected one to three numbers, such as 1.33.2",
        original);
    return new VersionRange(Splitter.on('.').splitToStream(normal).map(BigInteger::new).toList());
  }

  /** Negative if the version is below this range, zero if in it, positive if above all of it. */
  int locate(VersionRange version) {
    for (int i = 0; i < parts.size(); i++) {
      int order = version.parts.get(i).compareTo(parts.get(i));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  /** The range that {@code ~} stays in: the same minor. For {@code 0.0.0} it is everything. */
  VersionRange sameMinor() {
    return first(parts.equals(Collections.nCopies(3, BigInteger.ZERO)) ? 0 : 2);
  }

  /** The range that {@code ^} stays in: up to the first number that is not zero. */
  VersionRange compatible() {
    return first((int) parts.stream().takeWhile(BigInteger.ZERO::equals).count() + 1);
  }

  private VersionRange first(int count) {
    return new VersionRange(parts.subList(0, Math.min(count, parts.size())));
  }
}
