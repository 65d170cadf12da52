package dev.trowel.core.internal.decision;

import static dev.trowel.core.model.Manifests.FINALIZER;
import static dev.trowel.core.model.Manifests.widget;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.trowel.core.model.Manifests;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriggerTest {
  private static final Map<String, String> TRAITS =
      Map.ofEntries(
          Map.entry(
              "succeeded",
              "status: {lastOperation: {type: Create, state: Succeeded, lastUpdateTime:"
                  + " '2026-01-01T00:00:05Z'}}"),
          Map.entry("error", "status: {lastOperation: {type: Create, state: Error}}"),
          Map.entry("reconcile", operation("reconcile")),
          Map.entry("migrate", operation("migrate")),
          Map.entry("restore", operation("restore")),
          Map.entry("waiting", operation("wait-for-state")),
          Map.entry("unknown", operation("teleport")),
          Map.entry("unannotated", operation("null")),
          Map.entry(
              "sameSecond",
              "metadata: {annotations: {gardener.cloud/timestamp:"
                  + " '2026-01-01T00:00:05.999999999Z'}}"),
          Map.entry(
              "later",
              "metadata: {annotations: {gardener.cloud/timestamp: '2026-01-01T00:00:06Z'}}"),
          Map.entry(
              "confirmed",
              "metadata: {annotations: {confirmation.gardener.cloud/deletion: 'true'}}"),
          Map.entry(
              "deleting", "metadata: {generation: 9, deletionTimestamp: '2026-01-01T00:00:00Z'}"),
          Map.entry("noted", "metadata: {annotations: {trowel.dev/protected-secret: a/b}}"),
          Map.entry("newSpec", "metadata: {generation: 2}"),
          Map.entry("labelled", "metadata: {labels: {a: b}}"),
          Map.entry("claimed", "metadata: {finalizers: [" + FINALIZER + "]}"),
          Map.entry("held", "metadata: {finalizers: [example.com/hold]}"));

  @ParameterizedTest
  @CsvSource({
    "labelled,IF_OPEN,IF_OPEN",
    "error,IF_OPEN,IF_OPEN",
    "succeeded,NONE,ALWAYS",
    "succeeded newSpec,NONE,ALWAYS",
    "succeeded unknown,NONE,ALWAYS",
    "succeeded reconcile,IF_OPEN,IF_OPEN",
    "succeeded migrate,IF_OPEN,IF_OPEN",
    "succeeded restore,IF_OPEN,IF_OPEN",
    "succeeded deleting,IF_OPEN,IF_OPEN",
    "succeeded sameSecond,NONE,ALWAYS",
    "succeeded later,IF_OPEN,IF_OPEN",
    "succeeded later confirmed,NONE,ALWAYS"
  })
  void whenAnObjectIsFirstSeen(String traits, Trigger byDefault, Trigger ignoringTheAnnotation) {
    assertThat(Trigger.onAdd(with(traits), false)).isEqualTo(byDefault);
    assertThat(Trigger.onAdd(with(traits), true)).isEqualTo(ignoringTheAnnotation);
  }

  @ParameterizedTest
  @CsvSource({
    "succeeded,reconcile,IF_OPEN,IF_OPEN",
    "succeeded,migrate,IF_OPEN,IF_OPEN",
    "waiting,restore,IF_OPEN,IF_OPEN",
    "succeeded,waiting,NONE,NONE",
    "succeeded,newSpec,NONE,ALWAYS",
    "succeeded,later,NONE,NONE",
    "succeeded,deleting,IF_OPEN,IF_OPEN",
    "reconcile,later,IF_OPEN,IF_OPEN",
    "restore,newSpec,IF_OPEN,IF_OPEN",
    "deleting,later,IF_OPEN,IF_OPEN",
    "deleting,labelled,IF_OPEN,IF_OPEN",
    "deleting held,claimed,IF_OPEN,IF_OPEN",
    "deleting waiting,unannotated,IF_OPEN,IF_OPEN",
    // The lifecycle's own writes:
    "reconcile,error,NONE,NONE",
    "migrate,error,NONE,NONE",
    "deleting,error,NONE,NONE",
    "restore,claimed,NONE,NONE",
    "restore,noted,NONE,NONE",
    "restore,unannotated,NONE,NONE",
    "deleting reconcile,unannotated,NONE,NONE"
  })
  void whenAnObjectChanges(
      String before, String change, Trigger byDefault, Trigger ignoringTheAnnotation) {
    assertThat(Trigger.onUpdate(with(before), with(before + " " + change), FINALIZER, false))
        .isEqualTo(byDefault);
    assertThat(Trigger.onUpdate(with(before), with(before + " " + change), FINALIZER, true))
        .isEqualTo(ignoringTheAnnotation);
  }

  private static Manifests.Widget with(String traits) {
    return widget(Splitter.on(' ').splitToStream(traits).map(TRAITS::get).toArray(String[]::new));
  }

  private static String operation(String value) {
    return "metadata: {annotations: {gardener.cloud/operation: %s}}".formatted(value);
  }
}
