package ${package};

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.trowel.core.controller.Controller;
import dev.trowel.core.model.OperationType;
import dev.trowel.kinds.Extension;
import dev.trowel.testkit.ServiceContract;
import dev.trowel.testkit.TestSeed;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import org.junit.jupiter.api.Test;

/** Takes the extension through every operation, on real kube-apiservers for seed and shoot. */
class ServiceExtensionTest extends ServiceContract<Extension> {
  @Test
  void thePodMayListNamespacesButNoSecrets(TestSeed seed) {
    seed.shoot();
    seed.resourceManager();
    seed.start(controller());
    seed.awaitSucceeded(seed.create(Extension.class, "{type: '${providerType}'}"), OperationType.CREATE);

    KubernetesClient pod = seed.shoot().clientOf("shoot-access-${providerType}");

    assertFalse(pod.namespaces().list().getItems().isEmpty());
    assertThrows(KubernetesClientException.class, () -> pod.secrets().inAnyNamespace().list());
  }

  @Test
  void survivesFaults() {
    sweepFaults();
  }

  @Override
  protected Class<Extension> kind() {
    return Extension.class;
  }

  @Override
  protected Controller controller() {
    return ServiceExtension.controller();
  }

  @Override
  protected String spec() {
    return "{type: '${providerType}', providerConfig: {showLabels: true}}";
  }
}
