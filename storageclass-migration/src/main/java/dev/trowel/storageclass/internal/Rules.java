package dev.trowel.storageclass.internal;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.storageclass.plan.ClassOutcome;
import dev.trowel.storageclass.plan.ClassResult;
import dev.trowel.storageclass.plan.ImmutableField;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a class is replaced.
 *
 * @param replaceManaged whether to replace a class that its manager would change back
 */
public record Rules(
    Set<ImmutableField> driving, Set<String> skippedProvisioners, boolean replaceManaged) {
  /**
   * What to do about a class.
   *
   * @param body the class to create; null if nothing is to be written
   * @param live the class to delete first; null if there is none
   */
  public record Change(ClassResult result, @Nullable ObjectNode body, @Nullable ObjectNode live) {}

  /**
   * Decides.
   *
   * @param desired null for a class that was named to be changed in place, and is missing
   * @param classes all live classes, by name
   */
  public Change decide(String name, @Nullable ObjectNode desired, Map<String, ObjectNode> classes) {
    if (desired == null) {
      String reason = "it does not exist, and there is no manifest to create it from";
      return new Change(bare(name, ClassOutcome.BLOCKED, reason), null, null);
    }
    ObjectNode live = classes.get(name);
    ObjectNode body = live == null ? desired : Classes.replacement(live, desired);
    ClassResult found =
        new ClassResult(
            name,
            ClassOutcome.CREATED,
            "it does not exist",
            Classes.differences(live == null ? MissingNode.getInstance() : live, body, driving),
            null);
    String provisioner = desired.path("provisioner").asText();
    if (skippedProvisioners.contains(provisioner)) {
      return new Change(
          found.endedAs(
              ClassOutcome.SKIPPED, "its provisioner " + provisioner + " is on the skip list"),
          null,
          null);
    }
    if (live == null) {
      return new Change(found, body, null);
    }
    ClassResult result = judge(found, live, body, classes.values());
    return new Change(result, result.outcome() == ClassOutcome.REPLACED ? body : null, live);
  }

  /** A result that lists no differences. */
  public static ClassResult bare(String name, ClassOutcome outcome, String reason) {
    return new ClassResult(name, outcome, reason, List.of(), null);
  }

  /** Whether a class that exists has the driving fields of the one that we wanted. */
  public boolean isSatisfied(JsonNode found, JsonNode wanted) {
    return driving.stream().noneMatch(field -> Classes.differ(found, wanted, field));
  }

  private ClassResult judge(
      ClassResult found, ObjectNode live, ObjectNode body, Collection<ObjectNode> all) {
    List<ImmutableField> differing =
        Stream.of(ImmutableField.values())
            .filter(field -> Classes.differ(live, body, field))
            .toList();
    String names = differing.stream().map(String::valueOf).collect(joining(","));
    if (differing.isEmpty()) {
      return found.endedAs(ClassOutcome.UNCHANGED, "its immutable fields match");
    }
    if (isSatisfied(live, body)) {
      return found.endedAs(
          ClassOutcome.DRIFT,
          "it differs only in " + names + "; --replace-on " + names + " would replace it");
    }
    return whyManaged(live)
        .map(why -> found.endedAs(ClassOutcome.SKIPPED, why))
        .or(() -> whyUnsafe(live, body, all).map(why -> found.endedAs(ClassOutcome.BLOCKED, why)))
        .orElse(found.endedAs(ClassOutcome.REPLACED, "it differs in " + names));
  }

  private Optional<String> whyManaged(JsonNode live) {
    if (replaceManaged) {
      return Optional.empty();
    }
    if (live.at("/metadata/annotations").has("resources.gardener.cloud/origin")) {
      return Optional.of(
          "Gardener's resource manager would change it back; set"
              + " resources.gardener.cloud/delete-on-invalid-update: \"true\" in the provider's"
              + " chart instead");
    }
    JsonNode labels = live.at("/metadata/labels");
    String mode = labels.path("addonmanager.kubernetes.io/mode").asText();
    // The addon manager also reconciles what has its older label, unless the mode says otherwise.
    boolean addon =
        mode.equals("Reconcile")
            || (labels.path("kubernetes.io/cluster-service").asText().equals("true")
                && !mode.equals("EnsureExists"));
    return addon ? Optional.of("the addon manager would change it back") : Optional.empty();
  }

  private static Optional<String> whyUnsafe(
      JsonNode live, JsonNode body, Collection<ObjectNode> all) {
    if (live.path("metadata").has("deletionTimestamp")) {
      return Optional.of("it is being deleted");
    }
    if (!live.at("/metadata/finalizers").isEmpty()) {
      return Optional.of(
          "its finalizers " + live.at("/metadata/finalizers") + " would keep it from going");
    }
    if (!Classes.isDefault(live) || !Classes.isDefault(body)) {
      return Optional.empty();
    }
    // Of several defaults the newest wins. The server writes these times so that their text sorts.
    String created = "/metadata/creationTimestamp";
    return all.stream()
        .filter(
            other -> Classes.isDefault(other) && !Classes.name(other).equals(Classes.name(live)))
        .filter(other -> other.at(created).asText().compareTo(live.at(created).asText()) >= 0)
        .findFirst()
        .map(
            other ->
                "it would take over as the default class from "
                    + Classes.name(other)
                    + "; mark only one of them as the default");
  }
}
