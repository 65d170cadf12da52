package dev.trowel.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.testkit.LocalApiServer;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Trowel's chart, installed with the example's values. No kubelet starts its Deployment. */
final class Release implements AutoCloseable {
  private static final String NAME = "provider-acme";

  /** The hosts share it, and with it the webhook's certificates, whose keys are slow to make. */
  static final String NAMESPACE = "extension-acme";

  private final KubernetesClient admin = LocalApiServer.shared().client();
  private final List<HasMetadata> objects;

  Release(Path directory) throws IOException, InterruptedException {
    Path errors = directory.resolve("helm.log");
    ProcessBuilder builder =
        new ProcessBuilder(
                LocalApiServer.program("helm")
                    .orElseThrow(() -> new AssertionError("helm is not installed"))
                    .toString(),
                "template",
                NAME,
                Host.ROOT.resolve("deploy/charts/extension").toString(),
                "--namespace=" + NAMESPACE,
                "--values=" + Host.ROOT.resolve("examples/spring-boot-operator/chart-values.yaml"),
                "--set=config.acme.cloud-dir=cloud,gardener.version=v1.150.0,vpa.enabled=false")
            .directory(directory.toFile())
            .redirectError(errors.toFile());
    builder.environment().put("KUBECONFIG", LocalApiServer.shared().kubeconfig().toString());
    Process helm = builder.start();
    String manifests = new String(helm.getInputStream().readAllBytes(), UTF_8);
    assertThat(helm.waitFor()).as("%s", Files.readString(errors)).isZero();
    admin
        .resource(new NamespaceBuilder().withNewMetadata().withName(NAMESPACE).and().build())
        .serverSideApply();
    objects = admin.resourceList(manifests).create();
  }

  /** The login of the pods, which has only the permissions that the chart grants. */
  Path kubeconfig() {
    return LocalApiServer.shared().kubeconfigFor(NAMESPACE, NAME);
  }

  Container container() {
    Deployment deployment = admin.apps().deployments().inNamespace(NAMESPACE).withName(NAME).get();
    return deployment.getSpec().getTemplate().getSpec().getContainers().get(0);
  }

  /** The text of the file that {@code --config-file} names. */
  String configFile() {
    return admin
        .configMaps()
        .inNamespace(NAMESPACE)
        .withName(NAME)
        .get()
        .getData()
        .get("config.yaml");
  }

  @Override
  public void close() {
    admin.resourceList(objects).delete();
    admin.leases().inNamespace(NAMESPACE).delete();
    admin
        .admissionRegistration()
        .v1()
        .validatingWebhookConfigurations()
        .withName("gardener-extension-" + NAME)
        .delete();
  }
}
