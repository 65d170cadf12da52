package dev.trowel.testkit;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import dev.trowel.core.json.Json;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The phases of the rotation of a shoot's certificate authorities, in their order. */
public enum CaRotation {
  /**
   * A rotation begins, with a later initiation time than the last, and a new generic kubeconfig.
   */
  PREPARING("Preparing", "lastInitiationTime"),
  /** Both CAs are trusted. The earlier generic kubeconfig is gone. */
  PREPARED("Prepared", "lastInitiationFinishedTime"),
  /** The old CA is being dropped, so there is a new generic kubeconfig again. */
  COMPLETING("Completing", "lastCompletionTriggeredTime"),
  /** Only the new CA is left. The earlier generic kubeconfig is gone. */
  COMPLETED("Completed", "lastCompletionTime");

  private final String phase;
  private final String timeField;

  CaRotation(String phase, String timeField) {
    this.phase = phase;
    this.timeField = timeField;
  }

  boolean changesBundle() {
    return this == PREPARING || this == COMPLETING;
  }

  /** The merge patch that takes a Cluster into this phase. */
  ObjectNode patchFor(JsonNode cluster, Instant now) {
    String path = "/spec/shoot/status/credentials/rotation/certificateAuthorities";
    String last = cluster.at(path + "/lastInitiationTime").asText();
    checkState(this == PREPARING || !last.isEmpty(), "a CA rotation begins with PREPARING");

    Instant second = now.truncatedTo(ChronoUnit.SECONDS);
    // The time tells rotations apart, and has whole seconds.
    Instant time =
        last.isEmpty() ? second : Comparators.max(second, Instant.parse(last).plusSeconds(1));
    ObjectNode patch = Json.object();
    patch.withObject(path).put("phase", phase).put(timeField, time.toString());
    return patch;
  }
}
