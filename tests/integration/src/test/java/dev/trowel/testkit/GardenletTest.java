package dev.trowel.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.model.OperationType;
import dev.trowel.testkit.internal.Yaml;
import dev.trowel.testkit.internal.gardenlet.GardenletRules;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@WithSeed
class GardenletTest {
  private static final String READY =
      """
      metadata: {generation: 2, annotations: {gardener.cloud/timestamp: "2026-01-01T00:00:05.9Z"}}
      status: {observedGeneration: 2, lastOperation: {type: Restore, state: Succeeded, lastUpdateTime: "2026-01-01T00:00:05Z"}}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{}; ; false",
        "metadata: {annotations: {gardener.cloud/timestamp: noon}}; its timestamp is not the one"
            + " that the gardenlet wrote; true",
        "status: {lastError: {description: d}}; it has a lastError; false",
        "status: {observedGeneration: 1}; its observedGeneration is behind; false",
        "metadata: {annotations: {gardener.cloud/operation: x}}; it still has the operation"
            + " annotation; false",
        "status: {lastOperation: {state: Processing}}; its last operation has not succeeded; true",
        "status: {lastOperation: {lastUpdateTime: '2026-01-01T00:00:04Z'}}; its last operation is"
            + " older than the request; true"
      })
  void judgesAnObjectAsTheRealOneDoes(String patch, String reasonNotReady, boolean asksAgain) {
    Widget widget =
        new Widget(RawJson.of(MergePatch.apply(Yaml.object(READY), Yaml.object(patch)).toString()));

    assertThat(GardenletRules.whyNotReady(widget, Optional.of("2026-01-01T00:00:05.9Z")))
        .isEqualTo(Optional.ofNullable(reasonNotReady));
    assertThat(GardenletRules.asksAgain(widget)).isEqualTo(asksAgain);
  }

  @Test
  @Tag("slow")
  void aWaitThatRunsOutShowsTheStatusAndTheRequests(TestSeed seed) {
    seed.start(
        Widget.controller(
            new Actuator<>() {
              @Override
              public void reconcile(Widget widget, Context context) {
                throw new ExtensionException("out of sand").retryAfter(Duration.ofHours(1));
              }

              @Override
              public void delete(Widget widget, Context context) {}
            }));
    Widget widget = seed.create(Widget.class, "type: test");
    seed.awaitError(widget);
    seed.setTimeout(Duration.ofMillis(50));

    assertThatThrownBy(() -> seed.awaitSucceeded(widget, OperationType.CREATE))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "did not reach Create/Succeeded within 50ms: it has a lastError",
            "out of sand",
            "PATCH /apis/extensions.gardener.cloud");
  }
}
