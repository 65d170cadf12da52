package dev.trowel.core.internal.shared.host;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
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
  /**
   * A library, and the oldest version of it that Trowel is compiled against.
   *
   * @param someClass the path of a class that every version has
   */
  record Minimum(String group, String artifact, String version, String someClass) {}

  static final List<Minimum> MINIMUMS =
      List.of(
          new Minimum(
              "io.fabric8",
              "kubernetes-client-api",
              "7.5.2",
              "io/fabric8/kubernetes/client/KubernetesClient.class"),
          new Minimum(
              "com.fasterxml.jackson.core",
              "jackson-core",
              "2.19",
              "com/fasterxml/jackson/core/JsonParser.class"),
          new Minimum(
              "com.fasterxml.jackson.core",
              "jackson-databind",
              "2.19",
              "com/fasterxml/jackson/databind/JsonNode.class"),
          new Minimum(
              "org.apache.commons",
              "commons-lang3",
              "3.17",
              "org/apache/commons/lang3/StringUtils.class"),
          new Minimum("com.google.guava", "guava", "33.5", "com/google/common/base/Joiner.class"),
          new Minimum(
              "org.snakeyaml",
              "snakeyaml-engine",
              "2.10",
              "org/snakeyaml/engine/v2/api/Load.class"));

  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");

  private Libraries() {}

  /** Raises an {@link IllegalStateException} that names each library that is too old. */
  public static void check() {
    check(Libraries.class.getClassLoader());
  }

  static void check(ClassLoader loader) {
    List<String> old = new ArrayList<>();
    for (Minimum minimum : MINIMUMS) {
      String found = versionOf(minimum, loader).orElse(null);
      if (found != null && Arrays.compare(numbers(found), numbers(minimum.version())) < 0) {
        old.add(
            "%s:%s %s or later, but the class path has %s"
                .formatted(minimum.group(), minimum.artifact(), minimum.version(), found));
      }
    }
    if (!old.isEmpty()) {
      throw new IllegalStateException("Trowel needs " + String.join("; and ", old));
    }
  }

  /**
   * Empty if the jar has lost Maven's record of its version. Only the jar that supplies the classes
   * counts, since a jar that holds a relocated copy of the library often has such a record too.
   */
  static Optional<String> versionOf(Minimum library, ClassLoader loader) {
    String file =
        "META-INF/maven/%s/%s/pom.properties".formatted(library.group(), library.artifact());
    String inUse = String.valueOf(loader.getResource(library.someClass()));
    return loader
        .resources(file)
        .filter(record -> inUse.startsWith(record.toString().replace(file, "")))
        .findFirst()
        .map(record -> read(record).getProperty("version"));
  }

  private static Properties read(URL record) {
    try (InputStream content = record.openStream()) {
      Properties properties = new Properties();
      properties.load(content);
      return properties;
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
