package dev.trowel.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationsTest {
  @TestFactory
  Stream<DynamicTest> givesGardenersAnswers() throws IOException {
    return Manifests.answers(
        "operation-types.jsonl",
        row ->
            check(
                row.get("annotation").toString(),
                row.get("deleting").asBoolean(),
                row.get("lastOperation").toString(),
                row.at("/expect/operationType").asText(),
                row.at("/expect/skip").asBoolean()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "null; false; null; Create; false",
        "migrate; true; null; Migrate; false",
        "restore; true; null; Delete; false",
        "restore; false; {type: Migrate, state: Succeeded}; Restore; false",
        "reconcile; false; {type: Create, state: Error}; Create; false",
        "null; false; {type: Migrate, state: Processing}; Migrate; false",
        "null; false; {type: Restore, state: Succeeded}; Reconcile; false",
        "null; false; {type: Teleport, state: Dreaming}; Reconcile; false",
        "reconcile; false; {type: Migrate, state: Succeeded}; Reconcile; true",
        "null; true; {type: Migrate, state: Succeeded}; Delete; true"
      })
  void check(String annotation, boolean deleting, String lastOperation, String type, boolean skip) {
    var widget =
        Manifests.widget(
            "{metadata: {annotations: {gardener.cloud/operation: %s}, deletionTimestamp: %s}, status: {lastOperation: %s}}"
                .formatted(
                    annotation, deleting ? "'2026-01-01T00:00:00Z'" : "null", lastOperation));

    assertThat(Operations.typeOf(widget).value()).isEqualTo(type);
    assertThat(Operations.shouldSkip(Operations.typeOf(widget), widget)).isEqualTo(skip);
  }
}
