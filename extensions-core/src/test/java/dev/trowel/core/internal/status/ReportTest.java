package dev.trowel.core.internal.status;

import static dev.trowel.core.model.Manifests.widget;
import static dev.trowel.core.model.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.model.OperationType;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
  private static final Instant NOW = Instant.parse("2026-01-02T03:04:00.999Z");

  @Test
  void theLastOperationIsSentWholeEvenIfOurCopySaysTheSame() {
    String status =
        "status: {lastOperation: {type: Delete, state: Processing, progress: 1, description: d,"
            + " lastUpdateTime: '2026-01-02T03:04:00Z'}}";

    assertThat(
            Report.processing(OperationType.DELETE, "d").patchFor(widget(status), NOW, edit -> {}))
        .isEqualTo(yaml(status));
  }

  @Test
  void whatMustGoIsSentAsNull() {
    var widget = widget("status: {state: {a: 1, b: {c: 2, d: 3}}, other: x}");

    JsonNode success =
        Report.success(OperationType.CREATE, "d", 4)
            .patchFor(widget, NOW, status -> status.set("state", yaml("b: {c: 2}")));
    JsonNode error =
        Report.error(OperationType.CREATE, "p", "m", List.of(), 4)
            .patchFor(widget, NOW, status -> {});

    assertThat(success.at("/status/lastError").isNull()).isTrue();
    assertThat(success.at("/status/state")).isEqualTo(yaml("{a: null, b: {d: null}}"));
    assertThat(success.at("/status/other").isMissingNode()).isTrue();
    assertThat(error.at("/status/lastError"))
        .isEqualTo(
            yaml("{description: 'P: m', codes: null, lastUpdateTime: '2026-01-02T03:04:00Z'}"));
  }

  @Test
  void anEndlessMessageIsCutBetweenCharacters() {
    String description =
        Report.error(OperationType.CREATE, "p", "🚫".repeat(1_000_000), List.of(), 1).description();

    assertThat(description).hasSizeBetween(Report.MAX_DESCRIPTION - 2, Report.MAX_DESCRIPTION);
    assertThat(description).matches("P: 🚫+…🚫+");
  }
}
