package dev.trowel.actuators.internal.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.actuators.worker.pool.ImageFlavors;
import dev.trowel.actuators.worker.pool.Pools;
import dev.trowel.core.json.Json;
import dev.trowel.core.json.MergePatch;
import dev.trowel.core.model.CloudProfile;
import dev.trowel.core.model.Shoot;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.kinds.Worker;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PoolRulesTest {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();
  private static final String POOL =
      """
      name: a
      machineType: large
      machineImage: {name: os, version: '2.0'}
      kubernetesVersion: 1.33.2
      volume: {size: 50Gi, type: ssd}
      providerConfig: {b: 1.0, a: <}
      kubeletConfig:
        kubeReserved: {cpu: '0.5', memory: 1024Mi}
        evictionHard: {memoryAvailable: 5%}
        cpuManagerPolicy: static
      """;
  private static final Shoot SHOOT =
      read(
          Shoot.class,
          """
          spec:
            provider: {workers: [{name: other}, {name: a, cri: {name: containerd}}]}
            systemComponents: {nodeLocalDNS: {enabled: true}}
          status:
            credentials:
              rotation:
                certificateAuthorities: {lastInitiationTime: '2026-03-01T10:05:00+01:00'}
                serviceAccountKey:
                  lastInitiationTime: '2026-04-01T00:00:00Z'
                  pendingWorkersRollouts: [{name: a}]
          """);
  private static final PoolHashes.Extras EXTRAS =
      new PoolHashes.Extras(List.of("r"), List.of("p"), List.of("v"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nodeAgentSecretName: agent | v1.150.0 | 2d4f1",
        "nodeAgentSecretName: agent | v1.120.0 | 2d4f1",
        "{nodeAgentSecretName: agent, providerConfig: {c: 2}, maximum: 9} | | 2d4f1",
        "{nodeAgentSecretName: agent, updateStrategy: AutoInPlaceUpdate} | | 9728e",
        "updateStrategy: ManualInPlaceUpdate | v1.145.3 | ef928",
        "{} | v1.145.3 | 64992",
        "{} | | 64992"
      })
  void aPoolKeepsTheHashThatItHadUnderItsGardenlet(String patch, String version, String hash) {
    assertThat(PoolHashes.of(pool(patch), SHOOT, EXTRAS, Optional.ofNullable(version)))
        .isEqualTo(hash);
  }

  @Test
  void aNewGardenletMustNameTheAgentsSecret() {
    assertThatThrownBy(() -> PoolHashes.of(pool("{}"), SHOOT, EXTRAS, Optional.of("v1.146.0-dev")))
        .hasMessage("missing node-agent secret name for worker pool \"a\"");
  }

  @Test
  void theUpdateHashFollowsTheMinorVersionButNotThePatch() {
    assertThat(PoolHashes.update(pool("kubernetesVersion: 1.33.9"), SHOOT))
        .isEqualTo("42a0e6b9fa292559");
    assertThat(PoolHashes.update(pool("kubernetesVersion: 1.34.0"), SHOOT))
        .isNotEqualTo("42a0e6b9fa292559");
  }

  @ParameterizedTest
  @CsvSource({
    "1024Mi,1Gi",
    "1.5Gi,1536Mi",
    "0.5Ki,512",
    "0.5,500m",
    "1000m,1",
    "20000,20k",
    "1500M,1500M",
    "1.250G,1.250G",
    "10e3,10e3",
    "1e4,10e3",
    "0Gi,0",
    "0.0000000001,1n"
  })
  void quantitiesAreSpelledAsKubernetesDoes(String written, String canonical) {
    assertThat(Quantities.canonical(written)).contains(canonical);
  }

  @Test
  void spellingAQuantityKeepsItsValueAndIsDoneAfterOneStep() {
    Random random = new Random(17);
    List<String> units = List.of("", "m", "k", "M", "G", "Ki", "Mi", "Gi");
    for (int i = 0; i < 500; i++) {
      String written =
          random.nextInt(64) * 125
              + (random.nextBoolean() ? ".5" : "")
              + units.get(random.nextInt(units.size()));
      String canonical = Quantities.canonical(written).orElseThrow();
      assertThat(new Quantity(canonical).getNumericalAmount())
          .as(written)
          .isEqualByComparingTo(new Quantity(written).getNumericalAmount());
      assertThat(Quantities.canonical(canonical)).contains(canonical);
    }
  }

  @Test
  void aRawConfigIsSortedByBytesAndHasTheShortestNumbers() {
    Worker.Pool pool =
        Json.read(
            "{\"providerConfig\": {\"😀\": null, \"ａ\": [1e3, 1.50, 1e-7, 1e21, 2e23, -0.0], \"&\":"
                + " {}}}",
            Worker.Pool.class);

    assertThat(Pools.rawProviderConfig(pool))
        .contains("{\"\\u0026\":{},\"ａ\":[1000,1.5,1e-7,1e+21,2e+23,0],\"😀\":null}");
    assertThat(Pools.rawProviderConfig(pool("providerConfig: null"))).isEmpty();
  }

  @Test
  void theFirstZonesGetTheRemainderAndPercentagesFollowTheirWeight() {
    Worker.Pool pool =
        pool(
            "{minimum: 4, maximum: 8, maxSurge: 30%, maxUnavailable: 1, machineControllerManager:"
                + " {autoPreserveFailedMachineMax: 2}}");

    assertThat(IntStream.range(0, 3).mapToObj(zone -> ZoneShare.of(pool, zone, 3)))
        .containsExactly(
            new ZoneShare(2, 3, new IntOrString("34%"), new IntOrString(1), 1),
            new ZoneShare(1, 3, new IntOrString("34%"), new IntOrString(0), 1),
            new ZoneShare(1, 2, new IntOrString("23%"), new IntOrString(0), 0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "maxSurge: x% | maxSurge",
        "maxSurge: '10' | maxSurge",
        "maxUnavailable: '' | maxUnavailable",
        "maxUnavailable: 99999999999% | maxUnavailable",
        "kubernetesVersion: latest | kubernetesVersion",
        "kubeletConfig: {kubeReserved: {pid: 1e999999999x}} | kubeletConfig.kubeReserved.pid",
        "volume: {size: Gi} | volume.size",
        "volume: null | volume.size",
        "volume: {size: 1.5Gi} | volume.size",
        "volume: {size: 500Mi} | volume.size",
        "volume: {size: '1e2'} | volume.size",
        "volume: {size: 50G} | volume.size",
        "volume: {size: 50gb} | volume.size",
        "dataVolumes: [{name: d, size: 99999999999Gi}] | dataVolumes[d].size"
      })
  void aMalformedValueNamesThePoolAndTheField(String patch, String field) {
    Worker.Pool pool = pool(patch);

    assertThatThrownBy(
            () -> {
              ZoneShare.of(pool, 0, 1);
              PoolHashes.update(pool, SHOOT);
              assertThat(Pools.diskSize(pool)).isEqualTo(50);
              pool.dataVolumes().forEach(volume -> Pools.diskSize(pool, volume));
            })
        .hasMessageStartingWith("worker pool \"a\": " + field + ": ");
  }

  @ParameterizedTest
  @CsvSource({"50Gi, 50", "1Ti, 1024", "0.5Ti, 512", "51200Mi, 50", "1073741824, 1"})
  void aDiskSizeInAnotherUnitIsConverted(String size, int gibibytes) {
    assertThat(Pools.diskSize(pool("volume: {size: '%s'}".formatted(size)))).isEqualTo(gibibytes);
  }

  @Test
  void theFlavorThatRunsAndHasThePreferredValuesIsPicked() {
    CloudProfile profile =
        read(
            CloudProfile.class,
            """
            spec:
              machineCapabilities: [{name: cpu, values: [arm, x86]}, {name: boot, values: [uefi, bios]}]
              machineTypes: [{name: large, capabilities: {cpu: [x86]}}]
            """);
    var arm = Map.of("cpu", List.of("arm"));
    var bios = Map.of("boot", List.of("bios"));
    var uefi = Map.of("boot", List.of("uefi"));
    Worker.Pool pool = pool("{}");

    assertThat(ImageFlavors.select(profile, pool, List.of(arm, bios, uefi), each -> each))
        .isEqualTo(uefi);
    assertThatThrownBy(() -> ImageFlavors.select(profile, pool, List.of(arm), each -> each))
        .hasMessageContaining("machineImage: no flavor runs on machine type large");
    assertThatThrownBy(() -> ImageFlavors.select(profile, pool, List.of(bios, bios), each -> each))
        .hasMessageContaining("2 flavors suit");
    assertThatThrownBy(
            () ->
                ImageFlavors.select(
                    profile, pool("machineType: tiny"), List.of(bios), each -> each))
        .hasMessageContainingAll("machineType", "has no tiny");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 | {type: Available, status: 'True'} | observed generation outdated (1/2)",
        "2 | {type: Frozen, status: 'True'} | condition \"Available\" is missing",
        "2 | {type: Available, status: Unknown, reason: R, message: .few.} | few (R)",
        "2 | {type: Available, status: 'True'}, {type: Frozen, status: 'True', reason: R, message:"
            + " cold} | cold (R)",
        "2 | {type: Available, status: 'True'}, {type: Frozen, status: 'False'} |"
      })
  void aDeploymentIsUnhealthyForTheFirstReason(int observed, String conditions, String problem) {
    String yaml = "{metadata: {generation: 2}, status: {observedGeneration: %s, conditions: [%s]}}";

    assertThat(
            DeploymentHealth.reasonUnhealthy(
                read(AnyObject.class, yaml.formatted(observed, conditions))))
        .isEqualTo(Optional.ofNullable(problem));
  }

  private static Worker.Pool pool(String patch) {
    return Json.read(MergePatch.apply(tree(POOL), tree(patch)).toString(), Worker.Pool.class);
  }

  private static <T> T read(Class<T> type, String yaml) {
    return Json.read(tree(yaml).toString(), type);
  }

  private static JsonNode tree(String yaml) {
    return YAML.unmarshal("---\n" + yaml, JsonNode.class);
  }
}
