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

  @ParameterizedTest
  @ValueSource(strings = {"Deployment", "StatefulSet"})
  void allReplicasOfThePresentGenerationMustBeAvailable(String kind) {
    String form = "'observedGeneration':%d,'updatedReplicas':%d,'availableReplicas':%d";
    assertThat(lack(kind, form.formatted(1, 2, 2)))
        .contains("has not been observed by its controller");
    assertThat(lack(kind, form.formatted(2, 1, 2)))
        .contains("has 1 updated and 2 available of 2 replicas");
    assertThat(lack(kind, form.formatted(2, 2, 1))).isPresent();
    assertThat(lack(kind, form.formatted(2, 2, 2))).isEmpty();
  }

  @Test
  void aDaemonSetCountsItsNodes() {
    String status = "'observedGeneration':2,'desiredNumberScheduled':3,'updatedNumberScheduled':3";
    assertThat(lack("DaemonSet", status + ",'numberAvailable':2")).isPresent();
    assertThat(lack("DaemonSet", status + ",'numberAvailable':3")).isEmpty();
  }
}
