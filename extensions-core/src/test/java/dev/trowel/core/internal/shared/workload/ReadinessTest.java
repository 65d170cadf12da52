package dev.trowel.core.internal.shared.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadinessTest {
  private static Optional<String> reason(String kind, String status) {
    return reason("apps/v1", kind, status);
  }

  private static Optional<String> reason(String apiVersion, String kind, String status) {
    String text =
        "{'apiVersion':'%s','kind':'%s','metadata':{'namespace':'garden','name':'a',"
                .formatted(apiVersion, kind)
            + "'generation':2},'spec':{'replicas':2},'status':{"
            + status
            + "}}";
    return Readiness.reasonNotReady(Json.read(text.replace('\'', '"'), AnyObject.class));
  }

  private static String holding(String type) {
    return "'conditions':[{'type':'%s','status':'True'}]".formatted(type);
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
    assertThat(reason(kind, form.formatted(1, 2, 2)))
        .contains("has not been observed by its controller");
    assertThat(reason(kind, form.formatted(2, 1, 2)))
        .contains("has 1 updated and 2 available of 2 replicas");
    assertThat(reason(kind, form.formatted(2, 2, 1))).isPresent();
    assertThat(reason(kind, form.formatted(2, 2, 2))).isEmpty();
  }

  @Test
  void aDeploymentWhoseAvailablePodsMayBeTheOldOnesIsNotReady() {
    String counts = "'observedGeneration':2,'replicas':4,'updatedReplicas':2,'availableReplicas':2";
    assertThat(reason("Deployment", counts + conditions("True", "ReplicaSetUpdated")))
        .contains("is still rolling out");
    assertThat(reason("Deployment", counts + conditions("False", "ProgressDeadlineExceeded")))
        .contains("has the condition Progressing=False (ProgressDeadlineExceeded)");
  }

  @Test
  void aDaemonSetCountsItsNodes() {
    String status =
        "'observedGeneration':2,'desiredNumberScheduled':3,'currentNumberScheduled':3,"
            + "'updatedNumberScheduled':3";
    assertThat(reason("DaemonSet", status + ",'numberAvailable':2")).isPresent();
    assertThat(reason("DaemonSet", status + ",'numberAvailable':3")).isEmpty();
  }

  @Test
  void aJobMustCompleteAndACrdBeEstablished() {
    assertThat(reason("batch/v1", "Job", "")).contains("is not complete");
    assertThat(reason("batch/v1", "Job", holding("Complete"))).isEmpty();
    assertThatThrownBy(() -> reason("batch/v1", "Job", holding("Failed")))
        .hasMessage("Job garden/a has failed");
    String crds = "apiextensions.k8s.io/v1";
    assertThat(reason(crds, "CustomResourceDefinition", "")).contains("is not established");
    assertThat(reason(crds, "CustomResourceDefinition", holding("Established"))).isEmpty();
    assertThat(reason("acme.example/v1", "Job", "")).isEmpty();
  }

  @Test
  void aFabric8ObjectIsReadyUnlessItIsBeingDeleted() {
    ConfigMap map =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withNamespace("garden")
            .withName("a")
            .endMetadata()
            .build();
    assertThat(Readiness.reasonNotReady(map)).isEmpty();
    map.getMetadata().setDeletionTimestamp("2026-01-01T00:00:00Z");
    assertThatThrownBy(() -> Readiness.reasonNotReady(map))
        .hasMessageStartingWith("ConfigMap garden/a is being deleted");
  }
}
