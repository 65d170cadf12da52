package dev.trowel.examples.aws;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.components.access.ShootAccess;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.OperationType;
import dev.trowel.kinds.ControlPlane;
import dev.trowel.testkit.ResourceManager;
import dev.trowel.testkit.ServiceContract;
import dev.trowel.testkit.TestSeed;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ControlPlaneContractTest extends ServiceContract<ControlPlane> {
  @Test
  void eachSidecarRunsWithItsOwnTokenAndThePredecessorsTokensGo(TestSeed seed) throws Exception {
    seed.restrictTo(Samples.chart());
    prepare(seed);
    ResourceManager manager = seed.resourceManager();
    ShootAccess.named("aws-ipam-controller").apply(ApiClient.of(seed.client()), seed.namespace());
    seed.start(controller());

    seed.awaitSucceeded(seed.create(kind(), spec()), OperationType.CREATE);

    manager.sync();
    PodSpec pod =
        seed.client()
            .apps()
            .deployments()
            .inNamespace(seed.namespace())
            .withName("csi-driver-controller")
            .require()
            .getSpec()
            .getTemplate()
            .getSpec();
    assertThat(pod.getContainers())
        .filteredOn(container -> container.getName().matches("csi-(provisioner|attacher|resizer)"))
        .hasSize(3)
        .allSatisfy(
            container ->
                assertThat(pod.getVolumes())
                    .filteredOn(
                        volume -> volume.getProjected() != null && isMounted(volume, container))
                    .map(volume -> volume.getProjected().getSources().get(1).getSecret().getName())
                    .containsExactly("shoot-access-" + container.getName()));
    assertThat(
            seed.client()
                .secrets()
                .inNamespace(seed.namespace())
                .withName("shoot-access-aws-ipam-controller")
                .get())
        .isNull();
  }

  private static boolean isMounted(Volume volume, Container container) {
    return container.getVolumeMounts().stream()
        .anyMatch(it -> it.getName().equals(volume.getName()));
  }

  @Override
  protected Class<ControlPlane> kind() {
    return ControlPlane.class;
  }

  @Override
  protected Controller controller() {
    return AwsProvider.controlPlanes();
  }

  @Override
  protected String spec() {
    return Samples.controlPlane(Samples.STATUS);
  }

  @Override
  protected Optional<String> rbac() throws Exception {
    return Optional.of(Samples.chart());
  }

  @Override
  protected void prepare(TestSeed seed) {
    Samples.prepare(seed);
  }
}
