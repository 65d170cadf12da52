package dev.trowel.core.internal.shared.host;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Refuses a host whose dependency management has chosen a library that is too old. Such a host
 * would start, and fail only when a rare path calls a missing method. This class uses the JDK
 * alone.
 */
public final class Libraries {
  /** A library, and the oldest version of it that Trowel is compiled against. */
  record Minimum(String group, String artifact, String version) {}

  static final List<Minimum> MINIMUMS =
      List.of(
          new Minimum("io.fabric8", "kubernetes-client-api", "7.5.2"),
          new Minimum("com.fasterxml.jackson.core", "jackson-core", "2.19"),
          new Minimum("com.fasterxml.jackson.core", "jackson-databind", "2.19"),
          new Minimum("org.apache.commons", "commons-lang3", "3.17"),
          new Minimum("com.google.guava", "guava", "33.5"),
          new Minimum("org.snakeyaml", "snakeyaml-engine", "2.10"));

  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

  private Libraries() {}

  /** Raises an {@link IllegalStateException} that names each library that is too old. */
  public static void check() {
    check(Libraries.class.getClassLoader());
  }

  static void check(ClassLoader loader) {
    List<String> old = new ArrayList<>();
    for (Minimum minimum : MINIMUMS) {
      versionOf(minimum, loader)
          .filter(found -> Arrays.compare(numbers(found), numbers(minimum.version())) < 0)
          .ifPresent(
              found ->
                  old.add(
                      "%s:%s %s or later, but the class path has %s"
                          .formatted(
                              minimum.group(), minimum.artifact(), minimum.version(), found)));
    }
    if (!old.isEmpty()) {
      throw new IllegalStateException("Trowel needs " + String.join("; and ", old));
    }
  }

  /** Empty if the jar has lost Maven's record of its version. */
  static Optional<String> versionOf(Minimum library, ClassLoader loader) {
    String file =
        "META-INF/maven/%s/%s/pom.properties".formatted(library.group(), library.artifact());
    try (InputStream record = loader.getResourceAsStream(file)) {
      Properties properties = new Properties();
      if (record != null) {
        properties.load(record);
      }
      return Optional.ofNullable(properties.getProperty("version"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static int[] numbers(String version) {
    return NUMBER
        .matcher(version)
        .results()
        .map(MatchResult::group)
        .mapToInt(Integer::parseInt)
        .toArray();
  }
}
