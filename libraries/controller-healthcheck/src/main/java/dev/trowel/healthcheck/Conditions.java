package dev.trowel.healthcheck;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.model.Condition;
import dev.trowel.core.model.ConditionStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the findings for one type of condition into that condition, in Gardener's words. Pure. */
final class Conditions {
  private static final int LONGEST_MESSAGE = 32_768;
  private static final Map<Health.State, String> HEADINGS =
      Map.of(
          Health.State.UNCHECKED,
          "Unable to execute",
          Health.State.UNHEALTHY,
          "Failed",
          Health.State.PROGRESSING,
          "Progressing");

  private Conditions() {}

  static Condition hibernated(String type) {
    return healthy(type, "Shoot is hibernated");
  }

  static Condition notRun(String type, String cause) {
    return unknown(type, "unable to execute any health check: " + cause);
  }

  static Condition of(String type, List<Health> findings, Optional<Condition> old, Instant now) {
    Map<Health.State, List<Health>> groups =
        findings.stream()
            .filter(found -> found.state != Health.State.HEALTHY)
            .collect(groupingBy(found -> found.state, TreeMap::new, Collectors.toList()));
    if (groups.isEmpty()) {
      return healthy(type, "All health checks successful");
    }
    String details =
        groups.values().stream()
            .map(group -> details(group, groups.size() > 1))
            .collect(joining(" "));
    List<Health> unchecked = groups.get(Health.State.UNCHECKED);
    if (unchecked != null) {
      return unknown(
          type,
          "failed to execute %d health %s: %s"
              .formatted(unchecked.size(), checks(unchecked), details));
    }
    ErrorCode[] codes =
        groups.values().stream()
            .flatMap(List::stream)
            .flatMap(found -> found.codes.stream())
            .distinct()
            .toArray(ErrorCode[]::new);
    return !groups.containsKey(Health.State.UNHEALTHY) && hasTimeLeft(findings, old, now)
        ? Condition.of(
            type, ConditionStatus.PROGRESSING, "HealthCheckProgressing", cut(details), codes)
        : Condition.of(type, ConditionStatus.FALSE, "HealthCheckUnsuccessful", cut(details), codes);
  }

  private static boolean hasTimeLeft(List<Health> findings, Optional<Condition> old, Instant now) {
    Optional<Duration> threshold =
        findings.stream()
            .flatMap(found -> Stream.ofNullable(found.threshold))
            .min(Comparator.naturalOrder());
    ConditionStatus before = old.map(Condition::status).orElse(ConditionStatus.TRUE);
    return threshold.isPresent()
        && (before.equals(ConditionStatus.TRUE)
            || (!before.equals(ConditionStatus.FALSE)
                && old.map(Condition::lastTransitionTime)
                    .filter(since -> !now.isAfter(since.plus(threshold.get())))
                    .isPresent()));
  }

  private static String details(List<Health> group, boolean headed) {
    String heading = headed ? HEADINGS.get(group.get(0).state) + " " + checks(group) + ": " : "";
    return IntStream.range(0, group.size())
        .mapToObj(
            i ->
                (group.size() > 1 ? (i + 1) + ") " : "")
                    + group.get(i).detail.strip().replaceFirst("\\.?$", "."))
        .collect(joining(" ", heading, ""));
  }

  private static String checks(List<Health> group) {
    return group.size() > 1 ? "checks" : "check";
  }

  private static Condition healthy(String type, String message) {
    return Condition.of(type, ConditionStatus.TRUE, "HealthCheckSuccessful", message);
  }

  private static Condition unknown(String type, String message) {
    return Condition.of(type, ConditionStatus.UNKNOWN, "ConditionCheckError", cut(message));
  }

  private static String cut(String message) {
    return Ascii.truncate(message, LONGEST_MESSAGE, "...");
  }
}
