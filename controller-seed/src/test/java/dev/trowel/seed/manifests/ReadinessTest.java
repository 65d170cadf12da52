package dev.trowel.seed.manifests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.internal.json.RawJson;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadinessTest {
  private static Optional<String> lack(String kind, String status) {
    String text = "{'metadata':{'generation':2},'spec':{'replicas':2},'status':{" + status + "}}";
    return Readiness.lack(
        new ObjectId("apps", kind, "garden", "a"),
        RawJson.of(text.replace('\'', '"')).as(JsonNode.class));
  }

  private static String conditions(String progressing, String reason) {
    return ",'conditions':[{'type':'Available','status':'True'},"
        + "{'type':'Progressing','status':'%s','reason':'%s'}]".formatted(progressing, reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Deployment", "StatefulSet"})
  void allReplicasOfThePresentGenerationMustBeAvailable(String kind) {
    String form =
        "'observedGeneration':%d,'updatedReplicas':%d,'availableReplicas':%d,'readyReplicas':2"
            + conditions("True", "NewReplicaSetAvailable");
    assertThat(lack(kind, form.formatted(1, 2, 2)))
        .contains("has not been observed by its controller");
    assertThat(lack(kind, form.formatted(2, 1, 2)))
        .contains("has 1 updated and 2 available of 2 replicas");
    assertThat(lack(kind, form.formatted(2, 2, 1))).isPresent();
    assertThat(lack(kind, form.formatted(2, 2, 2))).isEmpty();
  }

  @Test
  void aDeploymentWhoseAvailablePodsMayBeTheOldOnesIsNotReady() {
    String counts = "'observedGeneration':2,'replicas':4,'updatedReplicas':2,'availableReplicas':2";
    assertThat(lack("Deployment", counts + conditions("True", "ReplicaSetUpdated")))
        .contains("is still rolling out");
    assertThat(lack("Deployment", counts + conditions("False", "ProgressDeadlineExceeded")))
        .contains("has the condition Progressing=False (ProgressDeadlineExceeded)");
  }

  @Test
  void aDaemonSetCountsItsNodes() {
    String status =
        "'observedGeneration':2,'desiredNumberScheduled':3,'currentNumberScheduled':3,"
            + "'updatedNumberScheduled':3";
    assertThat(lack("DaemonSet", status + ",'numberAvailable':2")).isPresent();
    assertThat(lack("DaemonSet", status + ",'numberAvailable':3")).isEmpty();
  }
}
