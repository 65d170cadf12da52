package dev.trowel.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.internal.ChildJvm;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/**
 * A chart that is linted, rendered and applied. There is no kubelet, so this starts its one
 * container as a process: with the Deployment's arguments, files and ServiceAccount.
 */
final class Release implements AutoCloseable {
  static final Path CHARTS = Path.of(System.getProperty("trowel.root"), "deploy/charts");
  static final Optional<Path> HELM = LocalApiServer.program("helm");

  private final Path directory;
  private final KubernetesClient admin = LocalApiServer.shared().client();
  private final List<HasMetadata> objects;
  private final Deployment deployment;
  private final Path kubeconfig;
  private ChildJvm process;

  Release(Path directory, Path chart, String namespace, String values) throws Exception {
    this.directory = directory;
    String file = Files.writeString(directory.resolve("values.yaml"), values).toString();
    helm("lint", "--strict", chart.toString(), "--values", file);
    objects =
        admin
            .resourceList(
                helm(
                    "template",
                    "test",
                    chart.toString(),
                    "--namespace",
                    namespace,
                    "--values",
                    file))
            .items();
    for (HasMetadata object : objects) {
      admin
          .resource(object)
          .dryRun(true)
          .fieldValidation(FieldValidateable.Validation.STRICT)
          .serverSideApply();
      admin.resource(object).create();
    }
    deployment = all(Deployment.class).findFirst().orElseThrow();
    kubeconfig = LocalApiServer.shared().kubeconfigFor(namespace, pod().getServiceAccountName());
  }

  Deployment deployment() {
    return deployment;
  }

  /** Starts the container's program, and checks that it may not list all Secrets. */
  void start(String mainClass) throws IOException {
    var container = pod().getContainers().get(0);
    Path mount = Files.createDirectories(directory.resolve("config"));
    for (ConfigMap map : all(ConfigMap.class).toList()) {
      for (Map.Entry<String, String> file : map.getData().entrySet()) {
        Files.writeString(mount.resolve(file.getKey()), file.getValue());
      }
    }
    List<String> args = new ArrayList<>(container.getArgs());
    args.replaceAll(
        arg ->
            arg.replace("/etc/trowel", directory.toString())
                .replace("--seed-in-cluster", "--seed-kubeconfig=" + kubeconfig));
    args.addAll(
        List.of(
            "--kubeconfig=" + kubeconfig, "--health-bind-address=0", "--metrics-bind-address=0"));
    process =
        new ChildJvm(
            directory,
            mainClass,
            args,
            container.getEnv().stream()
                .collect(toMap(env -> env.getName(), env -> env.getValue())));

    try (KubernetesClient own =
        new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(kubeconfig.toFile()))
            .build()) {
      assertThatThrownBy(() -> own.secrets().inAnyNamespace().list())
          .isInstanceOfSatisfying(
              KubernetesClientException.class, e -> assertThat(e.getCode()).isEqualTo(403));
    }
    waitUntil(() -> process.lines().toString().contains("The controllers are running"));
  }

  void waitUntil(Callable<Boolean> condition) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(50))
        .untilAsserted(
            () -> assertThat(condition.call()).as("its log: %s", process.lines()).isTrue());
  }

  /** Fails if any request was forbidden, even one that the controller could do without. */
  @Override
  public void close() throws IOException {
    if (process != null) {
      process.close();
      assertThat(process.lines()).noneMatch(line -> line.contains("forbidden"));
    }
    admin.resourceList(objects).delete();
  }

  private PodSpec pod() {
    return deployment.getSpec().getTemplate().getSpec();
  }

  private <T> Stream<T> all(Class<T> type) {
    return objects.stream().filter(type::isInstance).map(type::cast);
  }

  private String helm(String... args) throws IOException, InterruptedException {
    Path errors = directory.resolve("helm.log");
    ProcessBuilder builder =
        new ProcessBuilder(
                Stream.concat(Stream.of(HELM.orElseThrow().toString()), Stream.of(args)).toList())
            .redirectError(errors.toFile());
    builder.environment().put("KUBECONFIG", LocalApiServer.shared().kubeconfig().toString());
    Process helm = builder.start();
    String output = new String(helm.getInputStream().readAllBytes(), UTF_8);
    assertThat(helm.waitFor()).as("%s%s", output, Files.readString(errors)).isZero();
    return output;
  }
}
