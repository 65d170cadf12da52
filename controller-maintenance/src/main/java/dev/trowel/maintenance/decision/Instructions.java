package dev.trowel.maintenance.decision;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.LastOperation;
import dev.trowel.core.model.OperationState;
import dev.trowel.core.model.Shoot;
import dev.trowel.maintenance.internal.annotation.Keys;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a run tells the gardenlet through a Shoot's annotations.
 *
 * @param annotations all of them, as the run leaves them
 */
record Instructions(Map<String, String> annotations, List<Rotation> rotations, List<String> notes) {

  static Instructions of(Shoot shoot, List<String> tasks, Instant now) {
    Map<String, String> annotations = new LinkedHashMap<>(new TreeMap<>(shoot.annotations()));
    annotations.put(
        Keys.TASKS,
        Stream.concat(
                Splitter.on(',')
                    .omitEmptyStrings()
                    .splitToStream(annotations.getOrDefault(Keys.TASKS, "")),
                tasks.stream())
            .distinct()
            .collect(joining(",")));
    if (Keys.asksForRun(shoot)) {
      annotations.remove(Annotations.OPERATION);
    }
    Optional<OperationState> state =
        shoot.field(LastOperation.class, "status", "lastOperation").map(LastOperation::state);
    if (state.isPresent() && !state.get().equals(OperationState.FAILED)) {
      return reconcile(shoot, annotations, now);
    }
    if (state.isPresent() && Annotations.isTrue(shoot, Keys.NEEDS_RETRY)) {
      annotations.remove(Keys.NEEDS_RETRY);
      annotations.put(Annotations.OPERATION, "retry");
    }
    return new Instructions(annotations, List.of(), List.of());
  }

  private static Instructions reconcile(Shoot shoot, Map<String, String> annotations, Instant now) {
    List<String> waiting =
        Keys.operations(shoot, Annotations.OPERATION).stream()
            .filter(item -> item.startsWith("rotate-") || item.startsWith("rollout-workers"))
            .toList();
    Set<String> added = new LinkedHashSet<>(Keys.operations(shoot, Keys.DEFERRED_OPERATION));
    added.add(Annotations.OPERATION_RECONCILE);
    List<Rotation> rotations = Credential.due(shoot, now);
    for (Rotation rotation : rotations) {
      String manualStart = rotation.operation() + "-start";
      if (rotation.error() == null
          && !added.contains(manualStart)
          && !waiting.contains(manualStart)) {
        added.add(rotation.operation());
      }
    }
    String value = Stream.concat(waiting.stream(), added.stream()).distinct().collect(joining(";"));
    annotations.remove(Keys.DEFERRED_OPERATION);
    annotations.put(Annotations.OPERATION, value);
    return new Instructions(
        annotations,
        rotations,
        added.size() == 1 ? List.of() : List.of("Added \"" + value + "\" operation annotation"));
  }
}
