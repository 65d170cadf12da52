package dev.trowel.components.image;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.trowel.core.version.Versions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One entry of an image vector. */
record Entry(
    @Nullable String name,
    @Nullable String ref,
    @Nullable String repository,
    @Nullable String tag,
    @Nullable String version,
    @Nullable String runtimeVersion,
    @Nullable String targetVersion,
    List<String> architectures) {
  private static final Pattern EXACT = Pattern.compile("=|v?\\d+\\.\\d+\\.\\d+");

  /** What an override must repeat in order to replace this entry. */
  List<Object> key() {
    return Arrays.asList(name, runtimeVersion, targetVersion, architectures);
  }

  List<String> problems() {
    List<String> problems = new ArrayList<>();
    if (Strings.isNullOrEmpty(name)) {
      problems.add("name: Required value");
    }
    if (ref == null && repository == null) {
      problems.add("ref: Required value: give ref or repository");
    }
    if (ref != null && (repository != null || tag != null)) {
      problems.add("ref: Forbidden: it cannot go with repository or tag");
    }
    checkNotEmpty("ref", ref, problems);
    checkNotEmpty("repository", repository, problems);
    checkNotEmpty("tag", tag, problems);
    checkConstraint("runtimeVersion", runtimeVersion, problems);
    checkConstraint("targetVersion", targetVersion, problems);
    Collections.sort(problems);
    return problems;
  }

  Entry overriddenBy(Entry override) {
    String newTag = override.ref != null ? null : override.tag != null ? override.tag : tag;
    String newVersion =
        override.version != null ? override.version : version != null ? version : tag;
    return new Entry(
        name,
        override.ref,
        override.repository,
        newTag,
        newVersion,
        runtimeVersion,
        targetVersion,
        architectures);
  }

  /** Returns how well the entry fits, or -1 if it does not fit. */
  int score(@Nullable String runtime, @Nullable String target, String architecture) {
    List<String> supported = architectures.isEmpty() ? List.of("amd64", "arm64") : architectures;
    int[] scores = {
      score(runtimeVersion, runtime),
      score(targetVersion, target),
      !supported.contains(architecture) ? -1 : supported.size() == 1 ? 2 : 1
    };
    return IntStream.of(scores).anyMatch(score -> score < 0) ? -1 : IntStream.of(scores).sum();
  }

  Image resolve(@Nullable String target) {
    if (ref != null) {
      return new Image(ref, Optional.empty(), Optional.empty(), Optional.ofNullable(version));
    }
    String label =
        tag != null || target == null ? tag : "v" + CharMatcher.is('v').trimLeadingFrom(target);
    String suffix = label == null ? "" : (label.startsWith("sha256:") ? "@" : ":") + label;
    return new Image(
        requireNonNull(repository) + suffix,
        Optional.of(repository),
        Optional.ofNullable(label),
        Optional.ofNullable(version != null ? version : label));
  }

  private static int score(@Nullable String constraint, @Nullable String version) {
    if (constraint == null || version == null) {
      return 0;
    }
    return !Versions.satisfies(version, constraint)
        ? -1
        : EXACT.matcher(constraint).lookingAt() ? 2 : 1;
  }

  private static void checkNotEmpty(String field, @Nullable String value, List<String> problems) {
    if ("".equals(value)) {
      problems.add(field + ": must not be empty");
    }
  }

  private static void checkConstraint(
      String field, @Nullable String constraint, List<String> problems) {
    try {
      if (constraint != null) {
        Versions.satisfies("0", constraint);
      }
    } catch (IllegalArgumentException e) {
      problems.add(field + ": " + e.getMessage());
    }
  }
}
