package dev.trowel.core.model;

import static dev.trowel.core.model.Manifests.cluster;
import static dev.trowel.core.model.Manifests.clusterWithShoot;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.trowel.core.metadata.Annotations;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.assertj.core.util.introspection.PropertyOrFieldSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "spec: {}",
        "spec: {shoot: {}}",
        "spec: {shoot: {spec: {hibernation: {}, networking: {}}, status: {networking: {}}}}"
      })
  void noFactFailsForWhatIsAbsent(String manifest) {
    Cluster cluster = cluster(manifest);

    assertThat(
            List.of(
                cluster.isFailed(),
                cluster.isForceDeletionConfirmed(),
                cluster.isHibernationEnabled(),
                cluster.isHibernated(),
                cluster.isHibernatingOrWakingUp()))
        .containsOnly(false);
    assertThat(cluster.isCreationInProcess()).isTrue();
    assertThat(cluster.podNetworks()).isEmpty();
    assertThat(cluster.controlPlaneReplicas(true, 2)).isEqualTo(2);
    assertThat(cluster.cloudProfile()).isEmpty();
    assertThat(cluster.seed()).isEmpty();
    assertThat(cluster.genericTokenKubeconfigSecretName()).isEqualTo("generic-token-kubeconfig");
  }

  @ParameterizedTest
  @CsvSource({
    "false,false,false,false,3",
    "true,false,false,true,0",
    "true,true,true,false,0",
    "false,true,false,true,3"
  })
  void hibernationNeedsBothSpecAndStatus(
      boolean enabled, boolean reported, boolean hibernated, boolean changing, int replicas) {
    Cluster cluster =
        clusterWithShoot(
            "spec: {hibernation: {enabled: %s}}, status: {hibernated: %s}"
                .formatted(enabled, reported));

    assertThat(cluster.isHibernated()).isEqualTo(hibernated);
    assertThat(cluster.isHibernatingOrWakingUp()).isEqualTo(changing);
    assertThat(cluster.replicas(3)).isEqualTo(replicas);
    assertThat(cluster.controlPlaneReplicas(true, 3)).isEqualTo(replicas);
    assertThat(cluster.controlPlaneReplicas(false, 3)).isEqualTo(3);
  }

  @Test
  void aDeletionWakesTheControlPlane() {
    assertThat(
            clusterWithShoot(
                    "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}, spec: {hibernation:"
                        + " {enabled: true}}")
                .controlPlaneReplicas(true, 3))
        .isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({
    "Create,Failed,true,true",
    "Reconcile,Error,false,false",
    "Teleport,Dreaming,false,false"
  })
  void onlyTheStateFailedIsFailed(String type, String state, boolean failed, boolean creating) {
    Cluster cluster =
        clusterWithShoot("status: {lastOperation: {type: %s, state: %s}}".formatted(type, state));

    assertThat(cluster.isFailed()).isEqualTo(failed);
    assertThat(cluster.isCreationInProcess()).isEqualTo(creating);
  }

  @ParameterizedTest
  @CsvSource({
    "1,true",
    "t,true",
    "T,true",
    "TRUE,true",
    "true,true",
    "True,true",
    "tRUE,false",
    "yes,false",
    "false,false"
  })
  void forceDeletionHasSixSpellings(String value, boolean confirmed) {
    assertThat(
            clusterWithShoot(
                    "metadata: {annotations: {%s: '%s'}}"
                        .formatted(Annotations.CONFIRM_FORCE_DELETION, value))
                .isForceDeletionConfirmed())
        .isEqualTo(confirmed);
  }

  @Test
  void theNetworkOfTheSpecComesFirst() {
    Cluster cluster =
        clusterWithShoot(
            "spec: {networking: {pods: 10.0.0.0/8}}, status: {networking: {pods: ['fd00::/48',"
                + " 10.0.0.0/8], services: [100.64.0.0/13]}}");

    assertThat(cluster.podNetworks()).containsExactly("10.0.0.0/8", "fd00::/48");
    assertThat(cluster.serviceNetworks()).containsExactly("100.64.0.0/13");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "{spec: {hibernation: {enabled: maybe}}}; spec.shoot.spec.hibernation.enabled: must be true"
            + " or false",
        "{spec: {provider: {workers: [{name: a}, {minimum: 1.5}]}}};"
            + " spec.shoot.spec.provider.workers[1].minimum: must be a whole number",
        "{status: {lastOperation: {lastUpdateTime: noon}}};"
            + " spec.shoot.status.lastOperation.lastUpdateTime: must be a time",
        "{metadata: {annotations: [a]}}; spec.shoot.metadata.annotations: must be an object",
        "{spec: text}; spec.shoot.spec: must be an object",
        "7; spec.shoot: must be an object"
      })
  void aMalformedShootNamesTheClusterAndTheField(String shoot, String message) {
    Cluster cluster = cluster("spec: {shoot: %s, seed: {metadata: {name: s}}}".formatted(shoot));

    assertThatThrownBy(cluster::isFailed)
        .hasMessageStartingWith("Cluster shoot--a: ")
        .hasMessageContaining(message);
    assertThat(cluster.seed().map(Seed::name)).contains("s");
  }

  @Test
  void aShootIsDecodedOnceAndAProfileOnlyOnDemand() {
    Cluster cluster =
        cluster(
            "spec: {shoot: {metadata: {name: a}}, cloudProfile: {spec: {machineTypes: broken}}}");

    assertThat(cluster.shoot().orElseThrow()).isSameAs(cluster.shoot().orElseThrow());
    assertThatThrownBy(() -> cluster.cloudProfile().orElseThrow().machineTypes())
        .hasMessageContaining("spec.cloudProfile.spec.machineTypes: must be a list");
  }

  @Test
  void equalProfilesAreHeldOnce() {
    String profile = "spec: {cloudProfile: {metadata: {name: %s}}}";
    Cluster one = cluster(profile.formatted("p"));
    Cluster same = cluster(profile.formatted("p"), "metadata: {name: shoot--b}");
    Cluster other = cluster(profile.formatted("q"));

    // A piece equals only itself.
    String pieces = "profile.value.pieces";
    Object held = PropertyOrFieldSupport.EXTRACTION.getValueOf(pieces, one);
    assertThat(same).extracting(pieces).isEqualTo(held);
    assertThat(other).extracting(pieces).isNotEqualTo(held);
  }

  @Test
  void gardenersExampleIsReadAndNothingOfItIsLost() throws IOException {
    String text =
        Files.readString(Manifests.shared("data/gardener/examples/extensions-cluster.yaml"));
    Cluster cluster = new KubernetesSerialization().unmarshal(text, Cluster.class);

    assertThat(cluster.json()).isEqualTo(Manifests.yaml(text));
    assertThat(cluster.shoot().orElseThrow().workers())
        .extracting(Shoot.WorkerPool::name, Shoot.WorkerPool::maximum)
        .containsExactly(tuple("cpu-worker", 5));
    assertThat(cluster.cloudProfile().orElseThrow().machineTypes())
        .extracting(CloudProfile.MachineType::name)
        .containsExactly("m5.large");
    assertThat(cluster.seed().orElseThrow().field(String.class, "spec", "provider", "region"))
        .contains("europe-1");
  }

  @Test
  void aShootIsSelfHostedIfOneOfItsPoolsHasTheControlPlane() {
    String shoot = "spec: {shoot: {spec: {provider: {workers: [{name: a}%s]}}}}";

    assertThat(cluster(shoot.formatted("")).requireShoot().isSelfHosted()).isFalse();
    assertThat(
            cluster(shoot.formatted(", {name: b, controlPlane: {}}")).requireShoot().isSelfHosted())
        .isTrue();
    assertThatThrownBy(cluster("spec: {}")::requireShoot)
        .hasMessageEndingWith("spec.shoot: Required value");
  }
}
