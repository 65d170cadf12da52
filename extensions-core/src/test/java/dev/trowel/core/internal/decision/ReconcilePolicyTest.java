package dev.trowel.core.internal.decision;

import static dev.trowel.core.model.Manifests.FINALIZER;
import static dev.trowel.core.model.Manifests.widget;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.when;

import com.google.common.base.Splitter;
import dev.trowel.core.EventFilter;
import dev.trowel.core.metadata.Annotations;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.model.Manifests;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReconcilePolicyTest {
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
          Map.entry("ours", "spec: {type: acme}"),
          Map.entry("foreign", "spec: {type: other}"),
          Map.entry("ofTheSeed", "spec: {class: seed}"),
          Map.entry("migrated", "status: {lastOperation: {type: Migrate, state: Succeeded}}"),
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
    assertThat(policy(false).onChange(null, with(traits), () -> false)).isEqualTo(byDefault);
    assertThat(policy(true).onChange(null, with(traits), () -> false))
        .isEqualTo(ignoringTheAnnotation);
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
    assertThat(policy(false).onChange(with(before), with(before + " " + change), () -> false))
        .isEqualTo(byDefault);
    assertThat(policy(true).onChange(with(before), with(before + " " + change), () -> false))
        .isEqualTo(ignoringTheAnnotation);
  }

  @ParameterizedTest
  @CsvSource({
    "reconcile,,false,RECONCILE Create: MARK_PROCESSING CLAIM PREPARE ACT MARK_SUCCEEDED",
    "succeeded,,false,:",
    "succeeded,,true,RECONCILE Reconcile: MARK_PROCESSING CLAIM PREPARE ACT MARK_SUCCEEDED",
    "reconcile foreign,,true,:",
    "reconcile ofTheSeed,,true,:",
    "waiting,,true,it waits for its state:",
    "reconcile,failed,false,its shoot has failed: DROP_RECONCILE",
    "restore,,false,RESTORE Restore: MARK_PROCESSING CLAIM PREPARE ACT MARK_SUCCEEDED"
        + " REMOVE_ANNOTATION",
    "migrate deleting,,false,MIGRATE Migrate: MARK_PROCESSING DROP_RECONCILE ACT MARK_SUCCEEDED"
        + " RELEASE REMOVE_ANNOTATION",
    "deleting claimed,,false,DELETE Delete: MARK_PROCESSING DROP_RECONCILE PREPARE ACT"
        + " MARK_SUCCEEDED RELEASE",
    "deleting claimed,forced,false,FORCE_DELETE Delete: MARK_PROCESSING DROP_RECONCILE PREPARE ACT"
        + " MARK_SUCCEEDED RELEASE",
    "deleting held,,false,it has nothing to delete: DROP_RECONCILE",
    "migrated reconcile,,false,it has been migrated to another seed: DROP_RECONCILE",
    "migrated deleting claimed,,false,it has been migrated to another seed: DROP_RECONCILE RELEASE"
  })
  void whatAPassDoes(String traits, String shoot, boolean forced, String expected) {
    Decision decision =
        policy(false).decide(with(traits), forced, () -> Optional.of(cluster(shoot)));

    String what =
        decision instanceof Decision.Run run
            ? run.verb() + " " + run.type()
            : ((Decision.Decline) decision).reason();
    assertThat(what + ":" + decision.steps().stream().map(step -> " " + step).collect(joining()))
        .isEqualTo(expected);
  }

  @Test
  void aRequestThatWasHeldBackStartsWhenItsClusterBecomesUsableAndOnlyThen() {
    ReconcilePolicy<Manifests.Widget> policy = policy(false);

    assertThat(policy.onChange(null, with("reconcile"), () -> true)).isEqualTo(Trigger.NONE);
    assertThat(policy.onWatched(with("succeeded"), () -> true)).isEqualTo(Trigger.NONE);
    assertThat(policy.onClusterChange(with("reconcile"), null, cluster("failed")))
        .isEqualTo(Trigger.NONE);
    assertThat(policy.onClusterChange(with("reconcile"), cluster("failed"), cluster(null)))
        .isEqualTo(Trigger.IF_OPEN);
    assertThat(policy.onClusterChange(with("reconcile"), cluster(null), cluster(null)))
        .isEqualTo(Trigger.NONE);
  }

  @Test
  @SuppressWarnings("unchecked")
  void theFilterHasTheLastWordAndIsNotAskedAboutOtherTypes() {
    EventFilter<Manifests.Widget> filter = mock(EventFilter.class);
    when(filter.admits(null, with("succeeded"), false)).thenReturn(true);
    ReconcilePolicy<Manifests.Widget> policy = policy(false, filter);

    assertThat(policy.onChange(null, with("foreign"), () -> false)).isEqualTo(Trigger.NONE);
    verifyNoInteractions(filter);
    assertThat(policy.onChange(null, with("succeeded"), () -> false)).isEqualTo(Trigger.ALWAYS);
    assertThat(policy.onChange(null, with("reconcile"), () -> false)).isEqualTo(Trigger.NONE);
  }

  @Test
  void aRestartResumesTheSyncPeriodOfASuccess() {
    assertThat(policy(false).onRestart(with("succeeded")))
        .contains(Instant.parse("2026-01-01T01:00:05Z"));
    assertThat(policy(false).onRestart(with("error"))).isEmpty();
    assertThat(policy(false).onRestart(with("migrated"))).isEmpty();
  }

  private static ReconcilePolicy<Manifests.Widget> policy(boolean ignoreAnnotation) {
    return policy(ignoreAnnotation, (before, after, byDefault) -> byDefault);
  }

  private static ReconcilePolicy<Manifests.Widget> policy(
      boolean ignoreAnnotation, EventFilter<Manifests.Widget> filter) {
    return new ReconcilePolicy<>(
        new Selection<>(
            Set.of("acme"),
            Set.of(ExtensionClass.SHOOT),
            ignoreAnnotation,
            false,
            Duration.ofHours(1),
            filter),
        Set.of(Trait.MIGRATES, Trait.FORCED_BY_SHOOT, Trait.STOPS_FOR_FAILED_SHOOT),
        FINALIZER,
        (widget, verb) -> Verdict.PROCEED);
  }

  private static Cluster cluster(String shoot) {
    return Manifests.clusterWithShoot(
        switch (String.valueOf(shoot)) {
          case "failed" -> "status: {lastOperation: {state: Failed}}";
          case "forced" ->
              "metadata: {annotations: {%s: 'true'}}".formatted(Annotations.CONFIRM_FORCE_DELETION);
          default -> "spec: {}";
        });
  }

  private static Manifests.Widget with(String traits) {
    return widget(
        Splitter.on(' ').splitToStream("ours " + traits).map(TRAITS::get).toArray(String[]::new));
  }

  private static String operation(String value) {
    return "metadata: {annotations: {gardener.cloud/operation: %s}}".formatted(value);
  }
}
