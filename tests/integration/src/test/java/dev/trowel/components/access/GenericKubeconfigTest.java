package dev.trowel.components.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.components.RecordedAnswers;
import dev.trowel.core.model.Cluster;
import dev.trowel.kinds.Extension;
import dev.trowel.testkit.FakeContext;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class GenericKubeconfigTest {
  private static final KubernetesSerialization JSON = new KubernetesSerialization();
  private static final ShootAccess ACCESS = ShootAccess.named("agent");

  private final PodSpec pod =
      JSON.unmarshal(
          "containers: [{name: a}, {name: b}]\ninitContainers: [{name: init}]", PodSpec.class);

  @TestFactory
  Stream<DynamicTest> givesGardenersAnswersForInjection() throws IOException {
    return RecordedAnswers.of(
        "components.jsonl",
        "injectKubeconfig",
        (input, output) -> {
          PodSpec spec = JSON.convertValue(input.get("podSpec"), PodSpec.class);
          GenericKubeconfig.inject(
              spec,
              input.get("generic").asText(),
              input.get("access").asText(),
              input.path("containers").valueStream().map(JsonNode::asText).toList());
          assertThat(JSON.convertValue(spec, JsonNode.class)).isEqualTo(output.get("podSpec"));
        });
  }

  @Test
  void afterARotationThePodMountsTheNewKubeconfigInPlaceOfTheOld() {
    ACCESS.inject(pod, cluster("{}"));
    assertThat(sources()).containsExactly("generic-token-kubeconfig", "shoot-access-agent");

    ACCESS.inject(
        pod,
        cluster(
            "metadata: {annotations: {generic-token-kubeconfig.secret.gardener.cloud/name:"
                + " rotated}}"));

    assertThat(sources()).containsExactly("rotated", "shoot-access-agent");
    assertThat(Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream()))
        .allSatisfy(
            container ->
                assertThat(container.getVolumeMounts())
                    .map(VolumeMount::getMountPath)
                    .containsExactly(GenericKubeconfig.DIRECTORY));
  }

  @Test
  void onlyNamedContainersGetTheTokenAlsoIfTheyShareAnImmutableList() {
    pod.getContainers().forEach(container -> container.setVolumeMounts(List.of()));

    ACCESS.inject(pod, cluster("{}"), "b");

    assertThat(pod.getContainers())
        .map(container -> container.getVolumeMounts().size())
        .containsExactly(0, 1);
    assertThat(pod.getInitContainers().get(0).getVolumeMounts()).isEmpty();
  }

  @Test
  void anInjectionThatCannotWorkIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ACCESS.inject(pod, cluster("{}"), "typo"))
        .withMessageContainingAll("typo", "[init, a, b]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ACCESS.withTargetSecret("kube-system", "t").inject(pod, cluster("{}")))
        .withMessageContaining("no key token");
    assertThat(pod.getVolumes()).isEmpty();
  }

  @Test
  void aSecondTokenGetsItsOwnVolumeAndCannotPushTheFirstOutOfThePod() {
    ShootAccess second = ShootAccess.named("sidecar.example.com");
    ACCESS.inject(pod, cluster("{}"));
    second.inject(pod, cluster("{}"), "b");
    second.inject(pod, cluster("{}"), "b");

    assertThat(pod.getVolumes()).hasSize(2).allMatch(it -> it.getName().matches("[-a-z0-9]{1,63}"));
    assertThat(pod.getContainers())
        .flatMap(container -> container.getVolumeMounts())
        .map(VolumeMount::getName)
        .isEqualTo(pod.getVolumes().stream().map(Volume::getName).toList());
    assertThatIllegalArgumentException()
        .isThrownBy(() -> second.inject(pod, cluster("{}")))
        .withMessageContainingAll("shoot-access-sidecar", "shoot-access-agent");
  }

  private List<String> sources() {
    return pod.getVolumes().stream()
        .map(Volume::getProjected)
        .flatMap(volume -> volume.getSources().stream())
        .map(source -> source.getSecret().getName())
        .toList();
  }

  private static Cluster cluster(String patch) {
    return FakeContext.of(Extension.class, "{type: a}").withCluster(patch).cluster();
  }
}
