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
  PREPARING("Preparing"),
  /** Both CAs are trusted. The earlier generic kubeconfig is gone. */
  PREPARED("Prepared"),
  /** The old CA is being dropped, so there is a new generic kubeconfig again. */
  COMPLETING("Completing"),
  /** Only the new CA is left. The earlier generic kubeconfig is gone. */
  COMPLETED("Completed");

  private final String phase;

  CaRotation(String phase) {
    this.phase = phase;
  }

  boolean changesBundle() {
    return this == PREPARING || this == COMPLETING;
  }

  /** The merge patch that takes a Cluster into this phase. */
  ObjectNode patchFor(JsonNode cluster, Instant now) {
    String path = "/spec/shoot/status/credentials/rotation/certificateAuthorities";
    String last = cluster.at(path + "/lastInitiationTime").asText();
    checkState(this == PREPARING || !last.isEmpty(), "a CA rotation begins with PREPARING");
    ObjectNode patch = Json.object();
    ObjectNode rotation = patch.withObject(path).put("phase", phase);
    Instant second = now.truncatedTo(ChronoUnit.SECONDS);
    // The time tells rotations apart, and has whole seconds.
    Instant time =
        last.isEmpty() ? second : Comparators.max(second, Instant.parse(last).plusSeconds(1));
    rotation.put(
        switch (this) {
          case PREPARING -> "lastInitiationTime";
          case PREPARED -> "lastInitiationFinishedTime";
          case COMPLETING -> "lastCompletionTriggeredTime";
          case COMPLETED -> "lastCompletionTime";
        },
        time.toString());
    return patch;
  }
}
