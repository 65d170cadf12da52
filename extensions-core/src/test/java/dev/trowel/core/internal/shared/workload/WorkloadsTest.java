package dev.trowel.core.internal.shared.workload;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.json.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In each table, an empty last column means healthy. */
class WorkloadsTest {
  @ParameterizedTest
  @CsvSource({
    "True,,,",
    "True,True,False,",
    ",True,,has no condition Available",
    "False,True,,has the condition Available=False (Why): text",
    "True,False,,has the condition Progressing=False (Why): text",
    "True,Unknown,,has the condition Progressing=Unknown (Why): text",
    "True,True,True,has the condition ReplicaFailure=True (Why): text"
  })
  void aDeploymentIsJudgedByItsConditions(
      String available, String progressing, String replicaFailure, String fault) {
    ObjectNode deployment = Json.object();
    addCondition(deployment, "Available", available);
    addCondition(deployment, "Progressing", progressing);
    addCondition(deployment, "ReplicaFailure", replicaFailure);

    assertThat(Workloads.reasonUnhealthy("Deployment", deployment).orElse(null)).isEqualTo(fault);
  }

  @ParameterizedTest
  @CsvSource({"3,3,", "0,0,", "3,2,has 2 of 3 replicas ready", "null,0,has 0 of 1 replicas ready"})
  void aStatefulSetNeedsItsReplicasReadyWhateverTheirRevision(
      String replicas, int ready, String fault) {
    JsonNode set =
        json("{'spec':{'replicas':%s},'status':{'readyReplicas':%d}}".formatted(replicas, ready));

    assertThat(Workloads.reasonUnhealthy("StatefulSet", set).orElse(null)).isEqualTo(fault);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          # strategy    | limit | scheduled | misplaced | updated | unavailable | fault
          RollingUpdate | 2     | 10 | 0 | 10 | 0 |
          RollingUpdate | 2     | 10 | 0 | 5  | 2 |
          RollingUpdate | 2     | 10 | 0 | 5  | 3 | has 3 of 10 pods unavailable, and may have 2
          RollingUpdate | 2     | 10 | 0 | 10 | 1 | has 1 of 10 pods unavailable, and may have 0
          RollingUpdate | '25%' | 10 | 0 | 5  | 2 |
          RollingUpdate | '25%' | 10 | 0 | 5  | 3 | has 3 of 10 pods unavailable, and may have 2
          OnDelete      | 2     | 10 | 0 | 5  | 0 |
          OnDelete      | 2     | 10 | 0 | 5  | 1 | has 1 of 10 pods unavailable, and may have 0
          RollingUpdate | 2     | 9  | 0 | 5  | 1 | has 9 of 10 pods scheduled
          RollingUpdate | 2     | 10 | 2 | 10 | 0 | has pods on 2 nodes where it should not run
          """)
  void aDaemonSetMayLackPodsOnlyWhileItRollsOut(
      String strategy,
      String limit,
      int scheduled,
      int misplaced,
      int updated,
      int unavailable,
      String fault) {
    JsonNode set =
        json(
            """
            {'spec':{'updateStrategy':{'type':'%s','rollingUpdate':{'maxUnavailable':%s}}},
             'status':{'desiredNumberScheduled':10,'currentNumberScheduled':%d,
               'numberMisscheduled':%d,'updatedNumberScheduled':%d,'numberUnavailable':%d}}
            """
                .formatted(strategy, limit, scheduled, misplaced, updated, unavailable));

    assertThat(Workloads.reasonUnhealthy("DaemonSet", set).orElse(null)).isEqualTo(fault);
  }

  private static void addCondition(ObjectNode object, String type, String status) {
    if (status != null) {
      object
          .withArray("/status/conditions")
          .addObject()
          .put("type", type)
          .put("status", status)
          .put("reason", "Why")
          .put("message", "text");
    }
  }

  private static JsonNode json(String text) {
    return RawJson.of(text.replace('\'', '"')).as(JsonNode.class);
  }
}
